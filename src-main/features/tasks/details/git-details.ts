import type { TaskDetails, TaskUsage } from '../../../contract/tasks/details.ts';
import type { TaskSummary } from '../../../contract/tasks/tasks.ts';
import { localRef, remoteRef } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { openCommandIn } from '../git/open-work.ts';
import { BRANCH_PREFIX, branchOf, worktreeOf } from '../layout.ts';
import { isInHistory } from '../lifecycle/merge-state.ts';
import { readRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { isUnfinished } from '../worktrees/checkout.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import { forecastConflicts, type Candidate } from './forecast.ts';
import { History } from './history.ts';
import { readWorktreeStates, type WorktreeState } from './worktree-states.ts';

export type GitDetails = Omit<TaskDetails, keyof TaskUsage>;
export const NO_GIT_DETAILS: GitDetails = {
  ahead: 0,
  behind: 0,
  uncommitted: 0,
  conflicts: [],
  unfinished: null,
};

export interface Subject extends Pick<TaskSummary, 'status'> {
  task: Task;
}

/** Where a task that has been started stands. */
interface Position extends Subject, WorktreeState {
  /** Undefined when its base branch is gone. */
  base: string | undefined;
}

/** For the tasks of one repository, in their order. Apart from a status of each worktree, git runs a few times in all. */
export async function readGitDetails(git: Git, subjects: Subject[]): Promise<GitDetails[]> {
  const positions = await readPositions(git, subjects);
  if (positions.length === 0) return subjects.map(() => NO_GIT_DETAILS);
  const history = await History.read(
    git,
    positions.flatMap(({ head, base }) => (base ? [head, base] : [head])),
  );

  const details = new Map<Task, GitDetails>();
  const candidates = new Map<Candidate, GitDetails>();
  for (const position of positions) {
    const { task, head, base, uncommitted, unmerged } = position;
    const command = openCommandIn(worktreeOf(task));
    const unfinished = command === 'merge' || command === 'rebase' ? command : null;
    const own: GitDetails = {
      ...NO_GIT_DETAILS,
      uncommitted: uncommitted.length,
      conflicts: unmerged,
      unfinished,
    };
    details.set(task, own);
    if (!base) continue;

    const squashed = position.status === 'merged' ? head : await squashedTip(git, task, base);
    own.ahead = history.count(head, squashed ? [base, squashed] : [base]);
    own.behind = history.count(base, [head]);
    if (own.behind === 0 || command !== null || unmerged.length > 0 || position.status === 'merged') continue;
    // Git keeps no trace of a squash, so the trial uses a stand-in for the base that has those commits as a parent.
    const ours = squashed ? await git.makeHiddenCommit(base, [base, squashed]) : base;
    candidates.set(
      { worktree: worktreeOf(task), head, base: ours, isAhead: own.ahead > 0, uncommitted },
      own,
    );
  }

  const forecast = await forecastConflicts(git, [...candidates.keys()]);
  for (const [candidate, own] of candidates) own.conflicts = forecast.get(candidate) ?? [];
  return subjects.map(({ task }) => details.get(task) ?? NO_GIT_DETAILS);
}

async function readPositions(git: Git, subjects: Subject[]): Promise<Position[]> {
  if (subjects.length === 0) return [];
  const bases = new Set(
    subjects.flatMap(({ task }) => [localRef(task.base_branch), remoteRef(task.base_branch)]),
  );
  const checkedOut = subjects.filter(({ task }) => hasWorktree(task) && !isUnfinished(task));
  const [refs, states] = await Promise.all([
    git.lines('for-each-ref', '--format=%(refname) %(objectname)', localRef(BRANCH_PREFIX), ...bases),
    readWorktreeStates(
      git,
      checkedOut.map(({ task }) => worktreeOf(task)),
    ),
  ]);
  const commits = new Map(refs.map((line) => line.split(' ') as [string, string]));

  return subjects.flatMap((subject) => {
    const { task } = subject;
    const state = states[checkedOut.indexOf(subject)];
    // A rebase passes through other commits, and a branch that is not born yet has none.
    const isHeadItsWork = state && /^\w+$/.test(state.head) && openCommandIn(worktreeOf(task)) !== 'rebase';
    const head = isHeadItsWork ? state.head : commits.get(localRef(branchOf(task)));
    const base = commits.get(localRef(task.base_branch)) ?? commits.get(remoteRef(task.base_branch));
    return head ? { ...subject, uncommitted: [], unmerged: [], ...state, head, base } : [];
  });
}

/** The task's commit at its latest merge, unless the base has been reset to before that. */
async function squashedTip(git: Git, task: Task, base: string): Promise<string | null> {
  const { merged } = readRecord(task);
  return merged && (await isInHistory(git, base, merged.into)) ? git.commitOf(merged.tip) : null;
}
