import { nameFiles } from '../../../contract/tasks/changes.ts';
import { putInWords, type Phrasebook, type Tagged } from '../../../contract/text/phrasebook.ts';
import {
  describeForeignCommits,
  describeLeftovers,
  describeLock,
  describeOpenWork,
  howToEnd,
  NO_IDENTITY,
} from './facts.ts';
import type { Facts } from './facts.ts';
import { describeOpenSync } from './finishing.ts';

/** Every obstacle has these facts beside its own. */
export type MergeFacts = Facts<'task' | 'branch' | 'base' | 'worktree'>;
type InFiles = MergeFacts & Facts<'files'>;

export type Obstacle = Tagged & { facts?: object };

export interface NotMerged extends MergeFacts {
  /** The first of them. */
  obstacle: Obstacle;
  obstacles: Obstacle[];
}

interface GitRefused extends MergeFacts, Facts<'cause' | 'files'> {
  hooks: string[];
  isInSpareCheckout: boolean;
  /** Where the files that a hook rewrote are kept. */
  folder?: string;
}

/** What can keep a task from being merged, each with its way out. */
export const OBSTACLES = {
  agentRunning: () => 'its agent is running. Stop it first, or use --stop',
  agentElsewhere: ({ pid }: Facts<'pid'>) =>
    `its agent is running, as PID ${pid}, where this Honk cannot stop it. End it first`,
  startedMeanwhile: () => 'its agent was started again meanwhile. Merge again when it is done',
  leftovers: (facts: Facts<'leftovers'>) => `${describeLeftovers(facts)}. ${howToEnd(facts, '--leftovers')}`,
  leftoversAfterStop: (facts: Facts<'leftovers'>) =>
    `its agent has stopped, but ${describeLeftovers(facts)}. ${howToEnd(facts, '--leftovers')}`,
  leftoversSurvived: (facts: Facts<'task' | 'leftovers'>) =>
    `${describeLeftovers(facts)}. ${howToEnd(facts, `force: honk agency stop ${facts.task} --leftovers --force`)}`,
  neverStarted: ({ branch }: MergeFacts) => `there is no branch ${branch}. Start the task first`,
  noCommits: () => 'it has no commits, so there is nothing to merge yet',
  tipChanged: () => 'its work has changed since it was shown or checked. Look it over, and try again',
  /** In the checkout of the base. */
  openWork: describeOpenWork,
  workIsOpen: describeOpenSync,
  uncommitted: ({ files, worktree }: InFiles) =>
    `it has uncommitted changes to ${nameFiles(files)}. Use --commit, or discard them in ${worktree}`,
  changedMeanwhile: ({ files }: InFiles) =>
    `a hook, the check or another program has changed ${nameFiles(files)}, which no commit holds. Commit that or have git ignore it, and merge again`,
  nestedWork: ({ files, worktree }: InFiles) =>
    `it has work that only another repository can commit, in ${nameFiles(files)}. Commit that there, have git ignore it, or delete it, in ${worktree}`,
  nowhereToCheck: () => 'it has no worktree to run the check in. Start the task, which makes it again',
  checkFailed: ({ command, exitCode }: { command: string; exitCode: number | null; output: string }) =>
    `its check, ${command}, ${exitCode === null ? 'was killed' : `exited with code ${exitCode}`}. Mend what it found, and merge again`,
  checkCancelled: () => 'its check was cancelled',
  leftBranch: ({ branch, worktree }: MergeFacts) =>
    `its worktree has left ${branch}, and lacks some of its commits. Switch back in ${worktree}`,
  foreignCommits: (facts: MergeFacts & Facts<'name' | 'count'> & { hasBranch: boolean }) =>
    `${describeForeignCommits(facts)}. Run git switch ${facts.hasBranch ? '' : '-c '}${facts.branch} in ${facts.worktree}, and merge there what belongs to the task`,
  changedInBase: ({ base, files, isUndone }: InFiles & { isUndone: boolean }) =>
    `it has no new commits, and ${base} was given its work and has since ${isUndone ? 'undone' : 'changed'} it in ${nameFiles(files)}. To have it back, revert the commit that did that`,
  conflict: (facts: InFiles) =>
    `it conflicts with ${facts.base} in ${nameFiles(facts.files)}. ${howToSync(facts)}`,
  gitTooOld: (facts: MergeFacts) =>
    `${facts.base} has moved on, and a trial merge needs git 2.38 or later. ${howToSync(facts)}`,
  outdatedInBase(facts: InFiles & { hasBaseMoved: boolean }): string {
    const advice = facts.hasBaseMoved
      ? `${howToSync(facts)}. Then make the later change again`
      : `Make the later change again, in ${facts.worktree}`;
    return `${facts.base} has ${nameFiles(facts.files)} as the task had it earlier, and git would keep that. ${advice}`;
  },
  droppedByDriver: (facts: InFiles) =>
    `a merge driver would drop its changes to ${nameFiles(facts.files)}. ${howToSync(facts)}, and see that the result is what ${facts.base} should have`,
  conflictMarkers: ({ files, worktree }: InFiles) =>
    `it would put conflict markers into ${nameFiles(files)}. Take them out in ${worktree}, and commit. A file that is meant to show them needs a conflict-marker-size in .gitattributes`,
  unsigned: ({ worktree }: MergeFacts) =>
    `merge.verifySignatures is on, and its last commit is not signed. Sign it in ${worktree}, with git commit --amend -S`,
  onlyFastForward: ({ base, task }: MergeFacts) =>
    `git’s merge.ff is set to only, and ${base} has moved on. Rebase the task onto it with honk agency sync ${task} --rebase, or use --squash`,
  noIdentity: () => NO_IDENTITY,
  locked: describeLock,
  editsInTheWay: ({ files, folder }: Facts<'files' | 'folder'>) =>
    `it would overwrite your changes to ${nameFiles(files)} in ${folder}. Commit them, or move them away`,
  diskTooFull: ({ folder, kib }: Facts<'folder'> & { kib: number }) =>
    `the disk of ${folder} is too full for it. Free at least ${kib} KiB`,
  baseInUse: ({ base, cause }: MergeFacts & Facts<'cause'>) =>
    `${base} could not be moved (${cause}). If it is in a rebase or a bisect, finish that first`,
  halfUndone: ({ folder, cause }: Facts<'folder' | 'cause'>) =>
    `git failed part of the way, and some files in ${folder} could not be put back (${cause}). Mend that, and merge again to restore them`,
  leftOut: ({ base, files }: InFiles) =>
    `git made a commit on ${base}, but the repository's hooks or merge settings kept its changes to ${nameFiles(files)} out of it`,
  gitRefused({ cause, hooks, isInSpareCheckout, base, files, folder }: GitRefused): string {
    if (hooks.length === 0) return cause;
    const sentences = [cause, `The repository checks this commit with its hooks (${hooks.join(', ')})`];
    if (hooks.includes('commit-msg')) {
      sentences.push('Its subject comes from the task’s title, unless you give a message');
    }
    if (isInSpareCheckout) {
      sentences.push(
        `They ran in a spare checkout, without your ignored files. If they need those, check out ${base}`,
      );
    }
    if (files.length > 0) {
      sentences.push(`What was made of ${nameFiles(files)} meanwhile is kept in ${folder}`);
    }
    return sentences.join('. ');
  },
};

/** `own` has a surface's own words for some of them. */
export function describeObstacles({ obstacles, ...shared }: NotMerged, own: Phrasebook = {}): string {
  const book = { ...OBSTACLES, ...own };
  const [first = '', ...others] = obstacles.map(({ kind, facts }) =>
    putInWords(book, { kind, facts: { ...shared, ...facts } }),
  );
  return [first, ...others.map((words) => `Also, ${words}`)].join('. ');
}

function howToSync({ base, task }: MergeFacts): string {
  return `Bring ${base} into the task with honk agency sync ${task}, where --ask hands a conflict to its agent`;
}
