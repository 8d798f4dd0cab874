import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { displayCommand } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { ProcessTree } from '../../../core/processes/process-tree.ts';
import { labellerFor } from '../../../core/processes/programs.ts';
import { isPartOfHonk } from '../../../core/processes/protection.ts';
import { loadSettings } from '../../../settings/load.ts';
import { worktreeOf } from '../layout.ts';
import { readRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import type { Facts } from '../refusals/facts.ts';
import { refusal } from '../refusals/refusal.ts';
import { scanProcesses } from './machine.ts';

/** An agent's children get this long to notice that it has gone. */
const GRACE_MS = 3000;
/** Most go at once, and a scan is not free. */
const LOOK_AGAIN_MS = 200;
/** Enough to recognise a process by, in a message that names several. */
const MAX_COMMAND_LENGTH = 60;

/** What the task's agent started and left behind. `callerPid` asked, and neither it nor its ancestors count. */
export async function findLeftovers(task: Task, callerPid?: number | null): Promise<ObservedProcess[]> {
  const { processes, worktrees } = await scanProcesses();
  const folders = foldersOf(task);
  const ofTask = [...worktrees].filter(([, folder]) => folders.includes(folder)).map(([subject]) => subject);
  if (ofTask.length === 0) return [];

  const tree = new ProcessTree(processes);
  const label = labellerFor(loadSettings().settings);
  const caller = tree.get(callerPid ?? process.pid);
  const asking = new Set(caller && [caller, ...tree.ancestors(caller)]);
  return ofTask.filter((subject) => !asking.has(subject) && !isPartOfHonk(subject, tree, label));
}

/** Those that still live once they have had `GRACE_MS` to notice that the agent has gone. */
export async function awaitLeftovers(task: Task, callerPid?: number | null): Promise<ObservedProcess[]> {
  const deadline = performance.now() + GRACE_MS;
  while (true) {
    const isLastLook = performance.now() >= deadline;
    const leftovers = await findLeftovers(task, callerPid);
    if (leftovers.length === 0 || isLastLook) return leftovers;
    await delay(LOOK_AGAIN_MS);
  }
}

/** After a stop, which has not done its job while any of them lives. */
export async function refuseIfLeftovers(task: Task, callerPid?: number | null): Promise<void> {
  const leftovers = await awaitLeftovers(task, callerPid);
  if (leftovers.length > 0) throw refusal('leftoversAfterStop', leftoverFacts(leftovers));
}

export function leftoverFacts(
  processes: ObservedProcess[],
  commandOf = (leftover: ObservedProcess): string => displayCommand(leftover.argv),
): Facts<'leftovers'> {
  const shortened = (text: string): string =>
    text.length > MAX_COMMAND_LENGTH ? `${text.slice(0, MAX_COMMAND_LENGTH)}…` : text;
  return { leftovers: processes.map((each) => ({ pid: each.pid, command: shortened(commandOf(each)) })) };
}

/** After a move, its processes still name the old place. After a copy, those are the original's. */
function foldersOf(task: Task): string[] {
  const startedIn = readRecord(task).run?.worktree;
  return startedIn && !existsSync(startedIn) ? [worktreeOf(task), startedIn] : [worktreeOf(task)];
}
