import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { withhold } from '../../../system/descriptors.ts';
import { forUsersProgram } from '../../../system/node-variables.ts';
import type { Visit } from '../worktrees/visit.ts';

/**
 * Its argument is the check. When its input closes, it ends its own process group, which holds only what the check
 * started. So a check that is cancelled, or whose host is killed, leaves nothing running.
 */
const UNTIL_INPUT_CLOSES = `exec 3<&0
{ read -r _ <&3; kill -TERM 0; } >/dev/null 2>&1 &
/bin/sh -c "$1" </dev/null 3<&- 2>&1`;
const STDIO = ['pipe', 'pipe', 'ignore'] as const;
/** For the last of its output. A daemon that it started may hold the pipe open for good. */
const DRAIN_MS = 1000;

interface Listener {
  onOutput(text: string): void;
  signal: AbortSignal;
}

/** Runs `[worktree] check`. Returns its exit code, or null when it was cancelled or killed. */
export async function runCheck(
  command: string,
  visit: Visit,
  { onOutput, signal }: Listener,
): Promise<number | null> {
  if (signal.aborted) return null;
  const check = spawn('/bin/sh', ['-c', UNTIL_INPUT_CLOSES, 'honk-check', command], {
    cwd: visit.folder,
    env: forUsersProgram(visit.env),
    stdio: [...STDIO, ...withhold(STDIO.length)],
    detached: true,
  });
  const endGroup = (): void => void check.stdin?.destroy();
  signal.addEventListener('abort', endGroup);
  check.stdout?.setEncoding('utf8').on('data', onOutput);
  const drained = new Promise((resolve) => check.once('close', resolve));
  try {
    const [exitCode] = await once(check, 'exit');
    endGroup();
    await Promise.race([drained, delay(DRAIN_MS)]);
    return exitCode;
  } finally {
    signal.removeEventListener('abort', endGroup);
    check.stdout?.destroy();
  }
}
