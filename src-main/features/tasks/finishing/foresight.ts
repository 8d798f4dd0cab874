import type { MergeChoices, MergePreview, MergeStep } from '../../../contract/tasks/merging.ts';
import { MERGE_STEPS } from '../../../contract/tasks/merging.ts';
import { loadAgencyConfig } from '../config.ts';
import { tipOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { treeOf } from '../git/merged.ts';
import { findOpenWork } from '../git/open-work.ts';
import { nestedWork, snapshotOf } from '../git/snapshot.ts';
import { pathsChanged } from '../git/step.ts';
import { tryMerge } from '../git/trial.ts';
import { uncommittedFiles } from '../git/working-files.ts';
import { worktreeOf } from '../layout.ts';
import { mergeMessage, squashMessage, syncMessage } from '../lifecycle/commit-messages.ts';
import { committedWork } from '../lifecycle/finished-work.ts';
import {
  checkoutOfBase,
  newCommits,
  planMerge,
  refuseIfCannotCommit,
  refuseIfInTheWay,
  refuseIfUnsigned,
} from '../lifecycle/merge-plan.ts';
import { readRecord } from '../lifecycle/record.ts';
import { gitFor, type Task } from '../lifecycle/task.ts';
import { markedAgent } from '../processes/agent-mark.ts';
import { leftoverFacts, withoutKept, type TaskLeftovers } from '../processes/leftovers.ts';
import { Obstacles } from '../refusals/not-merged.ts';
import { isUnfinished } from '../worktrees/checkout.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import { untouchedConflicts } from './conflicts.ts';

export type Choices = Pick<MergeChoices, 'stop' | 'commit' | 'squash'>;

/** What only the host knows of a task. */
export interface Circumstances {
  /** Whether its agent has a session. */
  isRunning: boolean;
  leftovers: TaskLeftovers;
  env?: NodeJS.ProcessEnv;
}

export interface Foresight extends Omit<MergePreview, 'obstacles'> {
  obstacles: Obstacles;
}

/** All of a task's work. `tip` stands in for the commit that is still to be made, if one is. */
interface Work {
  head: string;
  tip: string;
  uncommitted: string[];
  /** The other side of a sync that the commit would finish. */
  synced: string | null;
}

/** Tries the whole merge in the object store, and gathers every obstacle that shows there. */
export async function foreseeMerge(
  task: Task,
  choices: Choices,
  circumstances: Circumstances,
): Promise<Foresight> {
  const git = gitFor(task, circumstances.env);
  const obstacles = new Obstacles(task);
  const hasLeftovers = await lookAtProcesses(task, choices, circumstances, obstacles);
  const work = await obstacles.attempt(() => readWork(git, task, choices, obstacles));
  const result = work && (await tryWork(git, task, choices, work, obstacles));

  const bringsWork = result?.commits !== 0;
  const check = loadAgencyConfig(task.repository.root, task.home).worktree.check?.trim() || null;
  const isTaken: Record<MergeStep, boolean> = {
    stop: circumstances.isRunning,
    leftovers: hasLeftovers && circumstances.leftovers.isToEnd,
    commit: work !== null && work.tip !== work.head,
    check: check !== null && bringsWork,
    merge: true,
  };
  if (isTaken.check && work && !hasWorktree(task)) obstacles.add('nowhereToCheck');
  return {
    ...(result ?? { commits: 0, files: 0, message: null }),
    steps: MERGE_STEPS.filter((step) => isTaken[step]),
    obstacles,
    tip: work?.tip ?? null,
    uncommitted: work?.uncommitted ?? [],
    check,
  };
}

/** Returns whether it has left anything running, or may yet. */
async function lookAtProcesses(
  task: Task,
  { stop }: Choices,
  { isRunning, leftovers }: Circumstances,
  obstacles: Obstacles,
): Promise<boolean> {
  if (isRunning && !stop) obstacles.add('agentRunning');
  const pidElsewhere = isRunning ? null : await markedAgent(task);
  if (pidElsewhere !== null) obstacles.add('agentElsewhere', { pid: pidElsewhere });

  const found = withoutKept(await leftovers.find());
  // What a running agent has started may well end with it.
  const left = found.filter(({ state }) => state !== 'in_use');
  const staying = leftovers.isToEnd ? left.filter(({ obstacle }) => obstacle !== null) : left;
  if (staying.length > 0) obstacles.add('leftovers', leftoverFacts(staying));
  return found.length > 0;
}

async function readWork(
  git: Git,
  task: Task,
  { commit }: Choices,
  obstacles: Obstacles,
): Promise<Work | null> {
  if (!hasWorktree(task) || isUnfinished(task)) {
    const head = await committedWork(git, task);
    return { head, tip: head, uncommitted: [], synced: null };
  }

  const inside = git.at(worktreeOf(task));
  const open = await findOpenWork(inside);
  const isFinishable = commit && open?.openWork.command === 'merge';
  if (open) {
    const conflicts = await untouchedConflicts(
      inside,
      task,
      open.openWork.conflicts,
      await snapshotOf(inside),
    );
    if (!isFinishable || conflicts.length > 0) {
      obstacles.add('workIsOpen', { openWork: { ...open.openWork, conflicts } });
      return null;
    }
  }
  const head = await committedWork(git, task);
  const uncommitted = await uncommittedFiles(inside);
  const synced = open ? await inside.commitOf('MERGE_HEAD') : null;
  if (uncommitted.length === 0 && !synced) return { head, tip: head, uncommitted, synced };

  const nested = await nestedWork(inside);
  const committable = uncommitted.filter((file) => !nested.includes(file.replace(/\/$/, '')));
  if (committable.length > 0 && !commit) obstacles.add('uncommitted', { files: committable });
  if (nested.length > 0) obstacles.add('nestedWork', { files: nested });
  const tree = await snapshotOf(inside);
  const isUnchanged = !synced && tree === (await treeOf(git, head));
  const tip = isUnchanged ? head : await git.makeHiddenCommit(tree, synced ? [head, synced] : [head]);
  return { head, tip, uncommitted, synced };
}

/** Null when an obstacle hides what the base would get. */
async function tryWork(
  git: Git,
  task: Task,
  { squash }: Choices,
  work: Work,
  obstacles: Obstacles,
): Promise<Pick<Foresight, 'commits' | 'files' | 'message'> | null> {
  const { head, tip } = work;
  const willCommit = tip !== head;
  const plan = await obstacles.attempt(() => planMerge(git, task, tip));
  if (plan?.tree === null && !willCommit) return { commits: 0, files: 0, message: null };

  const from = await tipOfBase(git, task.base_branch);
  const fork = (await git.ask('merge-base', from, tip)) ?? from;
  const isBehind = fork !== from;
  if (willCommit || squash || isBehind) {
    await obstacles.attempt(() => refuseIfCannotCommit(git, task, isBehind && !squash));
  }
  const willBeSigned = willCommit && (await git.isOn('commit.gpgSign'));
  if (!willBeSigned) await obstacles.attempt(() => refuseIfUnsigned(git, task, tip));
  // With conflicts too, a trial shows which files the merge will come to write.
  const tree = plan ? plan.tree : (await tryMerge(git, from, tip))?.tree;
  const step = { from, to: tree ?? from };
  const checkout = await checkoutOfBase(git, task);
  // What an interrupted merge left there is not in the way, since the next one undoes it.
  if (checkout && !readRecord(task).merging) {
    await obstacles.attempt(() => refuseIfInTheWay(checkout, task, step));
  }
  if (!plan) return null;

  const madeSoFar = await newCommits(git, task, { from, fork, tip: head });
  const defaultMessage = async (): Promise<string | null> => {
    if (squash) return squashMessage(git, task, madeSoFar);
    if (work.synced) return syncMessage(task);
    if (willCommit) return task.title;
    return isBehind ? mergeMessage(git, task, madeSoFar) : null;
  };
  return {
    commits: plan.tree === null ? 0 : await git.count(...(await newCommits(git, task, plan))),
    files: (await pathsChanged(git, step)).length,
    message: await defaultMessage(),
  };
}
