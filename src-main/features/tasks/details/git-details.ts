import { existsSync } from 'node:fs';
import path from 'node:path';
import type { TaskDetails, TaskUsage } from '../../../contract/tasks/details.ts';
import type { TaskSummary } from '../../../contract/tasks/tasks.ts';
import { ifPossible } from '../../../system/log.ts';
import { localRef, readTips, remoteRef } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { History } from '../git/history.ts';
import { adminFolderOf } from '../git/links.ts';
import { openCommandIn } from '../git/open-work.ts';
import { gitFolderOf, type Repository } from '../git/repository.ts';
import { standInForBase } from '../git/squash.ts';
import { BRANCH_PREFIX, taskFileOf } from '../layout.ts';
import { isInHistory } from '../lifecycle/merge-state.ts';
import { readRecord } from '../lifecycle/record.ts';
import { readFields } from '../lifecycle/task.ts';
import { forecastConflicts, type Candidate } from './forecast.ts';
import { readWorktreeStates, type WorktreeState } from './worktree-states.ts';

export type GitDetails = Omit<TaskDetails, keyof TaskUsage>;
export const NO_GIT_DETAILS: GitDetails = {
  ahead: 0,
  behind: 0,
  uncommitted: 0,
  conflicts: [],
  unfinished: null,
};

/** Where a task that has been started stands. */
interface Position extends WorktreeState {
  task: TaskSummary;
  /** The git command that has stopped half-way in its worktree. */
  command: string | null;
  /** Undefined when its base branch is gone. */
  base: string | undefined;
}

/** For the tasks of one repository. Apart from a status of each worktree, git runs a few times in all. */
export async function readGitDetails(
  git: Git,
  repository: Repository,
  tasks: TaskSummary[],
): Promise<Map<TaskSummary, GitDetails>> {
  const details = new Map<TaskSummary, GitDetails>();
  const positions = await readPositions(git, tasks);
  if (positions.length === 0) return details;
  const history = await History.read(
    git,
    positions.flatMap(({ head, base }) => (base ? [head, base] : [head])),
  );

  const candidates = new Map<Candidate, GitDetails>();
  for (const { task, head, base, command, uncommitted, unmerged } of positions) {
    const unfinished = command === 'merge' || command === 'rebase' ? command : null;
    const own: GitDetails = {
      ...NO_GIT_DETAILS,
      uncommitted: uncommitted.length,
      conflicts: unmerged,
      unfinished,
    };
    details.set(task, own);
    if (!base) continue;

    own.behind = history.count(base, [head]);
    if (task.status === 'merged') continue;
    const squashed = own.behind > 0 ? await squashedTip(git, repository, task, base) : null;
    own.ahead = history.count(head, squashed ? [base, squashed] : [base]);
    if (own.behind === 0 || command !== null || unmerged.length > 0) continue;
    const ours = await standInForBase(git, { base, squashed: squashed ?? undefined });
    candidates.set({ worktree: task.worktree, head, base: ours, isAhead: own.ahead > 0, uncommitted }, own);
  }

  // A file that an agent deletes meanwhile can fail the trials, and the rest still holds.
  const forecast = await ifPossible('foresee conflicts', () =>
    forecastConflicts(git, gitFolderOf(repository), [...candidates.keys()]),
  );
  for (const [candidate, own] of candidates) own.conflicts = forecast?.get(candidate) ?? [];
  return details;
}

async function readPositions(git: Git, tasks: TaskSummary[]): Promise<Position[]> {
  const bases = tasks.flatMap(({ base_branch: base }) => [localRef(base), remoteRef(base)]);
  const checkedOut = tasks.filter(isCheckedOut);
  const [commits, states] = await Promise.all([
    readTips(git, [localRef(BRANCH_PREFIX), ...bases]),
    readWorktreeStates(
      git,
      checkedOut.map(({ worktree }) => worktree),
    ),
  ]);

  return tasks.flatMap((task) => {
    const state = states[checkedOut.indexOf(task)];
    const command = openCommandIn(task.worktree);
    // A rebase passes through other commits, and a branch that is not born yet has none.
    const isHeadItsWork = state && /^\w+$/.test(state.head) && command !== 'rebase';
    const head = isHeadItsWork ? state.head : commits.get(localRef(task.branch));
    const base = commits.get(localRef(task.base_branch)) ?? commits.get(remoteRef(task.base_branch));
    return head ? { task, command, uncommitted: [], unmerged: [], ...state, head, base } : [];
  });
}

/** Git writes the index after the last file. */
function isCheckedOut({ worktree }: TaskSummary): boolean {
  const adminFolder = adminFolderOf(worktree);
  return adminFolder !== null && existsSync(path.join(adminFolder, 'index'));
}

/** The task's commit at its latest merge, unless the base has been reset to before that. */
async function squashedTip(
  git: Git,
  repository: Repository,
  { id, slug, project_root: home }: TaskSummary,
  base: string,
): Promise<string | null> {
  const place = { id, slug, home, file: taskFileOf({ id, slug, home }) };
  // A task may run on without its file.
  if (!existsSync(place.file)) return null;
  const { merged } = readRecord({ ...place, ...readFields(place), repository });
  return merged && (await isInHistory(git, base, merged.into)) ? git.commitOf(merged.tip) : null;
}
