import { rmSync } from 'node:fs';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { readTextFile } from '../../../settings/toml-file.ts';
import { ifPossible } from '../../../system/log.ts';
import { writeWhole } from '../../../system/whole-file.ts';
import { worktreeOf, type TaskPlace } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import { identify } from './machine.ts';

/** Writes the agent's PID beside its worktree, since it may outlive its host, and another host must then know. */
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

/** For a task that has no run in this host. Its agent may belong to another, or have outlived one. */
export async function refuseIfAgentElsewhere(task: TaskPlace): Promise<void> {
  const pid = await markedAgent(task);
  if (pid !== null) throw refusal('agentElsewhere', { task: nameOf(task), pid });
}

function markOf(task: TaskPlace): string {
  return `${worktreeOf(task)}.agent`;
}
