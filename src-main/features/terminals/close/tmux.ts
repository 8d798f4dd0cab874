import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';
import { baseName } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { namespaceOf, readText } from '../../../core/processes/probes/procfs-read.ts';
import { logFailure } from '../../../system/log.ts';

/** A server answers in milliseconds, unless it is stopped. A scan must not wait for that one. */
const SCAN_LIMIT_MS = 500;
/** An app started from Finder has almost no PATH, so Homebrew's and MacPorts' folders are tried too. */
const USUAL_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', '/usr/bin'];
/** A pane is named as tmux takes it in `-t`, with its number only in a window that has several. */
const FORMAT =
  '#{pid} #{session_id} #{session_attached} #{?pane_dead,dead,#{pane_tty}} ' +
  '#{window_index}#{?#{==:#{window_panes},1},,.#{pane_index}} #{session_name}';
const PANE_LINE = /^(\d+) (\$\d+) (\d+) (\S*) (\S+) (.*)$/gm;

/** A pane that is linked into several sessions is listed once for each. */
export interface Pane {
  ptyPath: string;
  /** Such as `work:2`. */
  name: string;
  session: { id: string; name: string; isAttached: boolean };
}

export interface TmuxServer {
  socket: string;
  panes: Pane[];
}

export function isTmux({ executable }: ObservedProcess): boolean {
  return baseName(executable) === 'tmux';
}

/** Null when it may not be asked, or does not answer. `variable` is the `TMUX` that it gave to a pane. */
export async function readTmuxServer(server: ObservedProcess, variable: string): Promise<TmuxServer | null> {
  if (!isTrusted(server)) return null;
  const socket = variable.replace(/,\d+,-?\d+$/, '');
  try {
    const listing = await askTmux(socket, ['list-panes', '-a', '-F', FORMAT], SCAN_LIMIT_MS);
    const panes: Pane[] = [];
    for (const [, pid, id = '', clients, ptyPath = '', window, name = ''] of listing.matchAll(PANE_LINE)) {
      // Another server may have taken the socket's path since.
      if (Number(pid) !== server.pid) return null;
      panes.push({ ptyPath, name: `${name}:${window}`, session: { id, name, isAttached: clients !== '0' } });
    }
    return { socket, panes };
  } catch (error) {
    logFailure(`tmux (PID ${server.pid}) did not name its panes`, error);
    return null;
  }
}

export async function askTmux(socket: string, command: string[], limitMs: number): Promise<string> {
  // Never the server's own executable: any process can call itself tmux.
  const client = await which('tmux', {
    path: [process.env.PATH, ...USUAL_FOLDERS].filter(Boolean).join(':'),
  });
  const { stdout } = await promisify(execFile)(client, ['-u', '-S', socket, ...command], {
    timeout: limitMs,
    maxBuffer: Infinity,
  });
  return stdout;
}

/** A tmux client runs and writes what its server tells it to, so the server must have no fewer rights than we do. */
function isTrusted({ pid, uid }: ObservedProcess): boolean {
  // A Linux sandbox has mounts of its own, or forbids new privileges. Elsewhere neither shows.
  const isConfined =
    namespaceOf(pid, 'mnt') !== namespaceOf(process.pid, 'mnt') ||
    (isRestricted(pid) && !isRestricted(process.pid));
  return uid === process.geteuid?.() && !isConfined;
}

function isRestricted(pid: number): boolean {
  return /^NoNewPrivs:\s+1/m.test(readText(`/proc/${pid}/status`) ?? '');
}
