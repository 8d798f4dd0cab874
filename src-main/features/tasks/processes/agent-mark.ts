import { rmSync } from 'node:fs';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { readTextFile } from '../../../settings/toml-file.ts';
import { ifPossible } from '../../../system/log.ts';
import { writeWhole } from '../../../system/whole-file.ts';
import { refusal } from '../errors.ts';
import { worktreeOf, type TaskPlace } from '../layout.ts';
import { identify } from './machine.ts';

/** Notes the agent beside its worktree, since it can outlive its host or be met by another. */
export async function markWorktree(task: TaskPlace, pid: number): Promise<void> {
  const startId = await identify(pid);
  ifPossible(`mark the worktree of ${nameOf(task)}`, () => writeWhole(markOf(task), `${pid} ${startId}`));
}

export function unmarkWorktree(task: TaskPlace): void {
  rmSync(markOf(task), { force: true });
}

/** The PID of the task's agent, if it still lives. */
export async function markedAgent(task: TaskPlace): Promise<number | null> {
  const [pid, startId] = readTextFile(markOf(task))?.split(' ') ?? [];
  const isAlive = startId !== undefined && (await identify(Number(pid))) === startId;
  return isAlive ? Number(pid) : null;
}

/** For a task that has no session in the host at hand. */
export async function refuseIfOccupied(task: TaskPlace): Promise<void> {
  const pid = await markedAgent(task);
  if (pid === null) return;
  throw refusal(
    'transition',
    `the agent of ${nameOf(task)} is still running, as PID ${pid}, outside this session host. If another login started it, run this there. Otherwise end it, and try again`,
  );
}

function markOf(task: TaskPlace): string {
  return `${worktreeOf(task)}.agent`;
}
