import { execFile } from 'node:child_process';
import { readlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import which from 'which';
import { logFailure } from '../system/log.ts';
import type { ObservedProcess } from './observation.ts';
import { readText, unlessUnreadable } from './probes/procfs-read.ts';

/** A server answers in milliseconds, unless it is stopped. A scan must not wait for that one. */
const TIME_LIMIT_MS = 500;
/** An app started from Finder has almost no PATH, so Homebrew's and MacPorts' folders are tried too. */
const USUAL_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', '/usr/bin'];
/** The name is as tmux takes it in `-t`, with the pane's number only in a window that has several. */
const FORMAT =
  '#{pid} #{pane_tty} #{session_name}:#{window_index}#{?#{==:#{window_panes},1},,.#{pane_index}}';

/** Asks a tmux server for its panes' names, by PTY path. `variable` is the `TMUX` that it gave to a pane. */
export async function listPanes(server: ObservedProcess, variable: string): Promise<Map<string, string>> {
  const panes = new Map<string, string>();
  if (!isTrusted(server)) return panes;
  const socket = variable.replace(/,\d+,-?\d+$/, '');
  try {
    // Never the server's own executable: any process can call itself tmux.
    const client = await which('tmux', {
      path: [process.env.PATH, ...USUAL_FOLDERS].filter(Boolean).join(':'),
    });
    const args = ['-u', '-S', socket, 'list-panes', '-a', '-F', FORMAT];
    const { stdout } = await promisify(execFile)(client, args, { timeout: TIME_LIMIT_MS });
    for (const [, pid, ptyPath = '', name = ''] of stdout.matchAll(/^(\d+) (\S+) (.+)$/gm)) {
      if (Number(pid) === server.pid) panes.set(ptyPath, name);
    }
  } catch (error) {
    logFailure(`tmux (PID ${server.pid}) did not name its panes`, error);
  }
  return panes;
}

/** A tmux client runs and writes what its server tells it to, so the server must have no fewer rights than we do. */
function isTrusted({ pid, uid }: ObservedProcess): boolean {
  const isConfined =
    mountsOf(pid) !== mountsOf(process.pid) || (isRestricted(pid) && !isRestricted(process.pid));
  return uid === process.geteuid?.() && !isConfined;
}

// A Linux sandbox has mounts of its own, or forbids new privileges. Elsewhere neither shows.
function mountsOf(pid: number): string | null {
  return unlessUnreadable(() => readlinkSync(`/proc/${pid}/ns/mnt`));
}

function isRestricted(pid: number): boolean {
  return /^NoNewPrivs:\s+1/m.test(readText(`/proc/${pid}/status`) ?? '');
}
