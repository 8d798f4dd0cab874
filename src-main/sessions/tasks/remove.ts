import { rmSync } from 'node:fs';
import { nameOf, RISK_OF_RUNNING } from '../../contract/sessions/tasks.ts';
import { capitalised } from '../../contract/text/display-text.ts';
import { logFailure } from '../../system/log.ts';
import { refusal } from '../errors.ts';
import { localRef } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { branchOf } from '../layout.ts';
import { refuseIfOccupied, unmarkWorktree } from '../processes/agent-mark.ts';
import { awaitLeftovers, describeLeftovers, findLeftovers, LEFT_TO_YOU } from '../processes/leftovers.ts';
import { awaitCheckout, isUnfinished, settleWorktree } from '../worktrees/checkout.ts';
import { discardWorktree, emptyTrash } from '../worktrees/discard.ts';
import { relink } from '../worktrees/relink.ts';
import { otherUserOfBranch, unmergedWork, workAtRisk } from '../worktrees/risks.ts';
import { settleMerge } from './merge.ts';
import { markRemoved } from './record.ts';
import { gitFor, type Task } from './task.ts';

export interface Removal {
  force?: boolean | null;
  /** The losses that a person was shown. With them, force goes no further than those. */
  accepted?: string[] | null;
  callerPid?: number | null;
  /** Given when its agent has a session. */
  stopAgent?: () => Promise<unknown>;
}

/** What removing the task would lose, each as a clause. */
export async function removalRisks(
  task: Task,
  isRunning: boolean,
  callerPid?: number | null,
): Promise<string[]> {
  const git = gitFor(task);
  if (isRunning) {
    await relink(git, task);
    return [RISK_OF_RUNNING, ...(await workAtRisk(git, task))];
  }
  const notes = await settleWorktree(git, task);
  for (const note of notes) logFailure(`could not tidy up ${nameOf(task)}`, note);
  const leftovers = await findLeftovers(task, callerPid);
  return [...(leftovers.length > 0 ? [describeLeftovers(leftovers)] : []), ...(await workAtRisk(git, task))];
}

/** The task's file goes last, so that a removal that was cut short can be asked for again. Returns notes. */
export async function removeTask(task: Task, removal: Removal): Promise<string[]> {
  const git = gitFor(task);
  const notes: string[] = [];
  if (!removal.stopAgent) await refuseIfOccupied(task);
  await settleMerge(git, task);
  if (!removal.force && !removal.stopAgent) notes.push(...(await settleWorktree(git, task)));
  await refuseIfLosing(task, removal);

  if (removal.stopAgent) {
    await removal.stopAgent();
    if (removal.accepted) await refuseIfLosingAfterStop(task, removal);
  }
  if (isUnfinished(task)) await awaitCheckout(task);
  if (removal.force) notes.push(...(await describeForced(git, task, removal)));

  discardWorktree(task);
  notes.push(...(await removeBranch(git, task)));
  notes.push(...(await emptyTrash(task.home)));
  unmarkWorktree(task);
  markRemoved(task);
  rmSync(task.file, { force: true });
  return notes;
}

async function refuseIfLosing(task: Task, { force, accepted, callerPid, stopAgent }: Removal): Promise<void> {
  if (force && !accepted) return;
  const risks = await removalRisks(task, stopAgent !== undefined, callerPid);
  const unaccepted = risks.filter((risk) => !(force && accepted?.includes(risk)));
  if (unaccepted.length === 0) return;
  const reason = `${nameOf(task)} was not removed: ${unaccepted.join('; ')}`;
  throw refusal(
    'wouldLoseWork',
    `${reason}. Use --force to remove it anyway`,
    `${reason}. Look it over, and try again.`,
  );
}

/** An agent may save its work as it goes. */
async function refuseIfLosingAfterStop(task: Task, removal: Removal): Promise<void> {
  await awaitLeftovers(task, removal.callerPid);
  await refuseIfLosing(task, { ...removal, stopAgent: undefined });
}

async function describeForced(git: Git, task: Task, { callerPid, stopAgent }: Removal): Promise<string[]> {
  const leftovers = await (stopAgent ? awaitLeftovers : findLeftovers)(task, callerPid);
  // Force is also the way out for a worktree that git cannot read.
  const { tips } = await unmergedWork(git, task).catch((error: unknown) => {
    logFailure(`could not look for unmerged commits of ${nameOf(task)}`, error);
    return { tips: [] };
  });
  return [
    ...(leftovers.length > 0 ? [`${capitalised(describeLeftovers(leftovers))}. ${LEFT_TO_YOU}.`] : []),
    ...tips.map(
      (tip) => `Until git prunes them, its unmerged commits come back with: git branch ${task.slug} ${tip}`,
    ),
  ];
}

async function removeBranch(git: Git, task: Task): Promise<string[]> {
  const branch = branchOf(task);
  const tip = await git.commitOf(localRef(branch));
  if (!tip) return [];
  const user = await otherUserOfBranch(git, task);
  if (user) return [`The branch ${branch} was kept, since ${user} is on it.`];
  await git.run('branch', '--quiet', '-D', branch);
  return [];
}
