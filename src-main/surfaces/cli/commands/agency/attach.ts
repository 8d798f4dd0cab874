import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describeParting, MAX_DIMENSION, type Size } from '../../../../contract/tasks/terminal.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { ensureHost, THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import {
  describeDetachKeys,
  DetachFilter,
  parseDetachKeys,
} from '../../../../features/tasks/client/detach-keys.ts';
import { openStream, type Stream } from '../../../../features/tasks/client/stream.ts';
import { loadAgencyConfig } from '../../../../features/tasks/config.ts';
import { findRepository } from '../../../../features/tasks/git/repository.ts';
import { worktreeOf } from '../../../../features/tasks/layout.ts';
import { taskScreen } from '../../../../features/tasks/operations/screen.ts';
import { optimiseEarly } from '../../../../features/tasks/optimise-early.ts';
import { isRefusal, refusal } from '../../../../features/tasks/refusals/refusal.ts';
import { RESET_MODES } from '../../../../features/tasks/terminal/reset.ts';
import { action } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

/** How long a lone ESC waits for the rest of a sequence. */
const ESCAPE_WAIT_MS = 100;
/** When piped input ends, how long its output may take to arrive. */
const LINGER_MS = 500;
/** An agent's cursor may be above its footer, and the farewell and the shell would write over that. */
const CLEAN_LINE = '\r\n\x1b[J';
const { stdin, stdout, stderr } = process;

export const run = action('attach', attach);

/** An agent that ends before anyone can attach has usually said why. */
export async function attachAfterStart(flags: RepoFlag, name: string): Promise<number> {
  try {
    return await attach(flags, name);
  } catch (error) {
    if (!isRefusal(error, 'notRunning')) throw error;
    const screen = await taskScreen.run(await taskAt(flags, name), THIS_PROCESS);
    stdout.write(`${screen?.text.trimEnd() ?? ''}\n`);
    stderr.write('session ended\n');
    return 0;
  }
}

async function attach(flags: RepoFlag & { force?: boolean }, operand: string): Promise<number> {
  const address = await taskAt(flags, operand);
  if (process.env.AGENCY_WORKTREE_PATH === worktreeOf({ ...address.task, home: address.project_root })) {
    throw refusal('insideTask');
  }
  const keys = parseDetachKeys(process.env.AGENCY_DETACH_KEYS || detachKeysAt(address.project_root));
  const hint = describeDetachKeys(keys);
  await ensureHost();
  optimiseEarly();

  let restore = (): void => {};
  const stream = await openStream(
    {
      ...address,
      ...terminalSize(),
      force: flags.force,
      client: `honk agency attach (PID ${process.pid})`,
      ssh_auth_sock: process.env.SSH_AUTH_SOCK,
      inside: process.env.AGENCY_WORKTREE_PATH,
    },
    {
      onAttached() {
        stdout.write(`Attached. Detach: ${hint} (configurable via config/env)\n`);
        restore = borrowTerminal(`${escapeControls(operand)} (${hint} detaches)`);
      },
      onOutput: (bytes) => stdout.write(bytes),
    },
  );
  stdout.on('resize', () => stream.resize(terminalSize()));

  const parting = await Promise.race([stream.ended, forwardInput(stream, new DetachFilter(keys))]);
  await stream.close();
  restore();
  stdin.destroy();
  const farewell = parting ? describeParting(parting) : 'detached';
  stderr.write(`${farewell}\n`);
  const isOrderly = !parting || parting.reason === 'exited' || parting.reason === 'taken_over';
  return isOrderly ? 0 : 1;
}

function detachKeysAt(home: string): string | undefined {
  const root = existsSync(home) ? findRepository(home).root : home;
  return loadAgencyConfig(root, home).pty.detach_keys;
}

function terminalSize(): Size {
  return {
    rows: Math.min(stdout.rows ?? 0, MAX_DIMENSION),
    cols: Math.min(stdout.columns ?? 0, MAX_DIMENSION),
  };
}

/** Returns the function that gives the terminal back sane. That also runs on any exit. */
function borrowTerminal(title: string): () => void {
  if (stdin.isTTY) {
    stdin.setRawMode(true);
    // Node's raw mode still turns LF into CR LF, which scrambles full-screen programs. Leaving it undoes this too.
    spawnSync('/bin/stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
  }
  // The repaint scrolls the hint away, so the window's title repeats it.
  if (stdout.isTTY) stdout.write(`\x1b[22;0t\x1b]2;${title}\x07`);
  const restore = (): void => {
    process.off('exit', restore);
    if (stdout.isTTY) stdout.write(`${RESET_MODES}\x1b[23;0t${CLEAN_LINE}`);
    if (stdin.isTTY) stdin.setRawMode(false);
  };
  process.once('exit', restore);
  return restore;
}

/** Resolves when the user detaches: by the keys, a signal, or the end of input or output. */
function forwardInput(stream: Stream, filter: DetachFilter): Promise<null> {
  return new Promise((resolve) => {
    const leave = (): void => {
      stdin.pause();
      resolve(null);
    };
    const send = (bytes: Buffer): void => {
      if (bytes.length > 0) stream.write(bytes);
    };
    let escapeTimer: NodeJS.Timeout | undefined;
    stdin.on('data', (bytes: Buffer) => {
      clearTimeout(escapeTimer);
      const { forward, detach } = filter.push(bytes);
      send(forward);
      if (detach) leave();
      else if (filter.isUndecided) escapeTimer = setTimeout(() => send(filter.flush()), ESCAPE_WAIT_MS);
    });
    stdin.once('end', () => {
      send(filter.flush());
      setTimeout(leave, LINGER_MS);
    });
    // An error on either means that the terminal or the pipe has closed.
    for (const each of [stdin, stdout]) each.on('error', leave);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) process.on(signal, leave);
  });
}
