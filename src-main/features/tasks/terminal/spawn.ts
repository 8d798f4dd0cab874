import type { Socket } from 'node:net';
import path from 'node:path';
import { spawn, type IPty } from 'node-pty';
import which from 'which';
import type { Size } from '../../../contract/tasks/terminal.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { forUsersProgram } from '../../../system/node-variables.ts';
import { refusal } from '../refusals/refusal.ts';
import { whyNoPty } from './pool-room.ts';

/** These describe the caller's terminal or Honk's own runtime, and would mislead an agent. */
const WITHHELD = /^(NODE_CHANNEL_.*|TMUX|TMUX_PANE|STY|WINDOW|TERMCAP|COLUMNS|LINES)$/;

/** What node-pty has on Unix, beyond its published types. */
export interface UnixPty extends IPty {
  fd: number;
  ptsName: string;
  _socket: Socket;
}

export interface Launch {
  command: [string, ...string[]];
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** A failed exec would show only as text on a terminal that is gone at once. */
export function refuseIfMissing({ command: [program], folder, env }: Launch): void {
  const wanted = program.includes('/') ? path.resolve(folder, program) : program;
  if (!which.sync(wanted, { path: env.PATH, nothrow: true })) throw refusal('programMissing', { program });
}

export function spawnOnPty(launch: Launch, size: Size): UnixPty {
  refuseIfMissing(launch);
  // On macOS, a node-pty that gets no PTY closes a descriptor that is not its own.
  const shortage = whyNoPty();
  if (shortage) throw shortage;

  const { command, folder, env } = launch;
  const [program, ...args] = command;
  const passed = Object.fromEntries(
    Object.entries(forUsersProgram(env)).filter(
      ([name, value]) => value !== undefined && !WITHHELD.test(name),
    ),
  );
  try {
    return spawn(program, args, { ...size, name: 'xterm-256color', cwd: folder, env: passed }) as UnixPty;
  } catch (error) {
    // node-pty does not pass on the cause, and the pool may have filled since.
    throw whyNoPty() ?? refusal('spawnFailed', { program, cause: errorMessage(error) });
  }
}
