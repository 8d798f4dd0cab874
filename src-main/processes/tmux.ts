import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { logFailure } from '../system/log.ts';
import type { ObservedProcess } from './observation.ts';

/** A server answers in milliseconds, unless it is stopped. A scan must not wait for that one. */
const TIME_LIMIT_MS = 500;
/** The name is as tmux takes it in `-t`, with the pane's number only in a window that has several. */
const FORMAT =
  '#{pid} #{pane_tty} #{session_name}:#{window_index}#{?#{==:#{window_panes},1},,.#{pane_index}}';

/** Asks a tmux server for its panes' names, by PTY path. `variable` is the `TMUX` of a process inside it. */
export async function listPanes(server: ObservedProcess, variable: string): Promise<Map<string, string>> {
  const panes = new Map<string, string>();
  // The client has to be the server's own version. Another user's program is never run as us.
  if (server.executable === null || server.uid !== process.geteuid?.()) return panes;
  const socket = variable.replace(/,\d+,-?\d+$/, '');
  try {
    const args = ['-u', '-S', socket, 'list-panes', '-a', '-F', FORMAT];
    const { stdout } = await promisify(execFile)(server.executable, args, { timeout: TIME_LIMIT_MS });
    for (const [, pid, ptyPath = '', name = ''] of stdout.matchAll(/^(\d+) (\S+) (.+)$/gm)) {
      if (Number(pid) === server.pid) panes.set(ptyPath, name);
    }
  } catch (error) {
    logFailure(`tmux (PID ${server.pid}) did not name its panes`, error);
  }
  return panes;
}
