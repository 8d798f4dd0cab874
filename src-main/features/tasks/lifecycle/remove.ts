import { rmSync } from 'node:fs';
import type { TaskLeftover } from '../../../contract/tasks/leftovers.ts';
import { nameOf, RISK_OF_RUNNING, type RemovedTask } from '../../../contract/tasks/tasks.ts';
import { capitalised } from '../../../contract/text/display-text.ts';
import { ifPossible, logFailure } from '../../../system/log.ts';
import { isDiskFull } from '../../../system/whole-file.ts';
import { localRef } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { branchOf } from '../layout.ts';
import { refuseIfAgentElsewhere, unmarkWorktree } from '../processes/agent-mark.ts';
import { leftoverFacts, type TaskLeftovers } from '../processes/leftovers.ts';
import { describeLeftovers } from '../refusals/facts.ts';
import { refusal } from '../refusals/refusal.ts';
import { bringBack } from '../removed/bring-back.ts';
import { expireArchives } from '../removed/listing.ts';
import { dropFiles, putAway, type PutAway } from '../removed/put-away.ts';
import { awaitCheckout, isUnfinished, settleWorktree } from '../worktrees/checkout.ts';
import { discardWorktree, emptyTrash } from '../worktrees/discard.ts';
import { lockLinkedHomes } from '../worktrees/linked-homes.ts';
import { relink } from '../worktrees/relink.ts';
import { openWorkIn, otherUserOfBranch, workAtRisk } from '../worktrees/risks.ts';
import { settleMerge } from './advance-base.ts';
import { markRemoved } from './record.ts';
import { gitFor, type Task } from './task.ts';

export interface Removal {
  /** By itself it also drops the worktree's files, so that it frees a full disk. */
  force?: boolean | null;
  /** The risks that a person was shown. With them, force goes no further than those, and every file is kept. */
  accepted?: string[] | null;
  leftovers: TaskLeftovers;
  /** Given when its agent has a session. */
  stopAgent?: () => Promise<unknown>;
}

type Removed = { kept: RemovedTask; notes: string[] };

/** What speaks against removing the task, each as a clause. */
export async function findRisks(
  task: Task,
  isRunning: boolean,
  leftovers: TaskLeftover[],
): Promise<string[]> {
  const git = gitFor(task);
  if (isRunning) {
    await relink(git, task);
    return [RISK_OF_RUNNING, ...(await workAtRisk(git, task))];
  }
  const notes = await settleWorktree(git, task);
  for (const note of notes) logFailure(`could not tidy up ${nameOf(task)}`, note);
  return [
    ...(leftovers.length > 0 ? [describeLeftovers(leftoverFacts(leftovers))] : []),
    ...(await workAtRisk(git, task)),
  ];
}

/** The task's file goes last, so that a removal that was cut short can be asked for again. */
export async function removeAndArchive(task: Task, removal: Removal): Promise<Removed> {
  const git = gitFor(task);
  const dropsFiles = removal.force && !removal.accepted;
  const notes: string[] = [];
  if (!removal.stopAgent) await refuseIfAgentElsewhere(task);
  if (!dropsFiles && !removal.stopAgent) notes.push(...(await settleWorktree(git, task)));
  if (!dropsFiles) await refuseIfLosing(task, removal, await removal.leftovers.staying());

  const left = await endProcesses(removal);
  // Checked again, since a process may write files while it exits.
  const hasEndedAny = removal.stopAgent !== undefined || removal.leftovers.isToEnd;
  if (hasEndedAny && !dropsFiles) await refuseIfLosing(task, { ...removal, stopAgent: undefined }, left);
  notes.push(...removal.leftovers.notes, ...notesOnLeftovers(left));
  if (isUnfinished(task)) {
    await awaitCheckout(task);
    discardWorktree(task);
  }
  if (dropsFiles) await dropFiles(git, task);
  await settleMerge(git, task);

  const { kept, deleteReplaceable, branchNotes } = await takeAway(git, task).catch(async (error: unknown) => {
    if (dropsFiles) throw error;
    await ifPossible(`put ${nameOf(task)} back`, () => bringBack(git, task));
    throw isDiskFull(error) ? refusal('diskTooFullToRemove', { task: nameOf(task) }) : error;
  });
  notes.push(...branchNotes);
  lockLinkedHomes(task.repository);
  await deleteReplaceable();
  notes.push(...(await emptyTrash(task.home)));
  await expireArchives(task.repository);
  return { kept, notes };
}

async function takeAway(git: Git, task: Task): Promise<PutAway & { branchNotes: string[] }> {
  const stored = await putAway(git, task);
  const branchNotes = await removeBranch(git, task);
  unmarkWorktree(task);
  markRemoved(task);
  rmSync(task.file, { force: true });
  return { ...stored, branchNotes };
}

/** A rebase may hold edits that no status shows, so no dialog offers to remove it anyway. */
export async function refuseIfWorkIsOpen(task: Task): Promise<void> {
  const openWork = await openWorkIn(gitFor(task), task);
  if (openWork) throw refusal('workIsOpen', { task: nameOf(task), ...openWork });
}

async function refuseIfLosing(task: Task, removal: Removal, left: TaskLeftover[]): Promise<void> {
  const { force, accepted, stopAgent } = removal;
  await refuseIfWorkIsOpen(task);
  const risks = await findRisks(task, stopAgent !== undefined, left);
  const unaccepted = risks.filter((risk) => !(force && accepted?.includes(risk)));
  if (unaccepted.length === 0) return;
  const leftovers = stopAgent || left.length === 0 ? {} : leftoverFacts(left);
  throw refusal('workAtRisk', { task: nameOf(task), risks: unaccepted, ...leftovers });
}

/** Stops the agent, and ends its leftovers if that is wished. Returns those that still live. */
async function endProcesses({ stopAgent, leftovers }: Removal): Promise<TaskLeftover[]> {
  await stopAgent?.();
  if (stopAgent) return leftovers.settle();
  return leftovers.isToEnd ? leftovers.tidy() : leftovers.find();
}

function notesOnLeftovers(left: TaskLeftover[]): string[] {
  if (left.length === 0) return [];
  const note = `${capitalised(describeLeftovers(leftoverFacts(left)))}.`;
  const endable = left.filter(({ state }) => !['never', 'agent', 'visit'].includes(state));
  if (endable.length === 0) return [note];
  const flags = endable.map(({ pid }) => `--pid ${pid}`).join(' ');
  return [
    `${note} End what you no longer need in the app’s Leftovers view, or with: honk watchdog leftovers clean ${flags}`,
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
