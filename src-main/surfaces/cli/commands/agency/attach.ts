import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describeParting, MAX_DIMENSION, type Size } from '../../../../contract/tasks/terminal.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { ensureHost, THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { describeDetachKeys, parseDetachKeys } from '../../../../features/tasks/client/detach-keys.ts';
import { openStream } from '../../../../features/tasks/client/stream.ts';
import { loadAgencyConfig } from '../../../../features/tasks/config.ts';
import { findRepository } from '../../../../features/tasks/git/repository.ts';
import { worktreeOf } from '../../../../features/tasks/layout.ts';
import { taskScreen } from '../../../../features/tasks/operations/screen.ts';
import { optimiseEarly } from '../../../../features/tasks/optimise-early.ts';
import { isRefusal, refusal } from '../../../../features/tasks/refusals/refusal.ts';
import { RESET_MODES } from '../../../../features/tasks/terminal/reset.ts';
import { action } from './action.ts';
import { AttachInput } from './attach-input.ts';
import { taskAt, type RepoFlag } from './operand.ts';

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
    stderr.write('the task has ended\n');
    return 0;
  }
}

async function attach(
  flags: RepoFlag & { force?: boolean; watch?: boolean },
  operand: string,
): Promise<number> {
  const address = await taskAt(flags, operand);
  if (process.env.AGENCY_WORKTREE_PATH === worktreeOf({ ...address.task, home: address.project_root })) {
    throw refusal('insideTask');
  }
  const keys = parseDetachKeys(process.env.AGENCY_DETACH_KEYS || detachKeysAt(address.project_root));
  const hint = describeDetachKeys(keys);
  await ensureHost();
  optimiseEarly();

  const { force, watch } = flags;
  const title = `${escapeControls(operand)} (${watch ? 'watching; ' : ''}${hint} detaches)`;
  const input = new AttachInput(keys);
  let restore = (): void => {};
  const stream = await openStream(
    {
      ...address,
      ...terminalSize(),
      force,
      watch,
      client: `honk agency attach (PID ${process.pid})`,
      ssh_auth_sock: process.env.SSH_AUTH_SOCK,
      inside: process.env.AGENCY_WORKTREE_PATH,
    },
    {
      onAttached() {
        stdout.write(`${watch ? 'Watching' : 'Attached'}. Detach: ${hint} (configurable via config/env)\n`);
        restore = borrowTerminal(title);
      },
      onSize: (size) => showTitle(`${title}${noteOnFit(size)}`),
      onOutput(bytes) {
        stdout.write(bytes);
        input.noteOutput();
      },
    },
  );
  stdout.on('resize', () => stream.resize(terminalSize()));
  if (watch) input.onlyListen();
  else input.forwardTo(stream);

  const parting = await Promise.race([stream.ended, input.left]);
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

/** A watcher cannot resize the session, so a smaller window shows it garbled. */
function noteOnFit({ rows, cols }: Size): string {
  const own = terminalSize();
  return own.rows < rows || own.cols < cols ? `: enlarge this window to ${cols}x${rows}` : '';
}

function showTitle(title: string): void {
  if (stdout.isTTY) stdout.write(`\x1b]2;${title}\x07`);
}

/** Returns the function that gives the terminal back sane. That also runs on any exit. */
function borrowTerminal(title: string): () => void {
  if (stdin.isTTY) {
    stdin.setRawMode(true);
    // Node's raw mode still turns LF into CR LF, which scrambles full-screen programs. Leaving it undoes this too.
    spawnSync('/bin/stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
  }
  // The repaint scrolls the hint away, so the window's title repeats it.
  if (stdout.isTTY) stdout.write('\x1b[22;0t');
  showTitle(title);
  const restore = (): void => {
    process.off('exit', restore);
    if (stdout.isTTY) stdout.write(`${RESET_MODES}\x1b[23;0t${CLEAN_LINE}`);
    if (stdin.isTTY) stdin.setRawMode(false);
  };
  process.once('exit', restore);
  return restore;
}
