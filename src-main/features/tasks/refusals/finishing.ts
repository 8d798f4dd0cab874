import { nameFiles } from '../../../contract/tasks/changes.ts';
import { describeOpenWork, NO_IDENTITY, type Facts } from './facts.ts';

// The messages of the refusals to commit, sync or push a task, or to discard a change.

type OpenWork = Facts<'task' | 'openWork'>;
type Remote = Facts<'branch'> & { remote: string };

export const FINISHING = {
  noIdentity: () => NO_IDENTITY,
  onOtherBranch: ({ task, name, branch, worktree }: Facts<'task' | 'name' | 'branch' | 'worktree'>) =>
    `the worktree of ${task} is on ${name || 'no branch'}, and not on its own work. Run git switch ${branch} in ${worktree}`,
  otherWorkIsOpen: (facts: Facts<'task' | 'openWork'>) => describeOpenSync(facts),
  markersLeft: ({ files, worktree }: Facts<'task' | 'files' | 'worktree'>) =>
    `there are conflict markers in ${nameFiles(files)}. Take them out in ${worktree}. A file that is meant to show them needs a conflict-marker-size in .gitattributes`,
  sideNotChosen: ({ files, worktree }: Facts<'files' | 'worktree'>) =>
    `nobody has resolved the conflict in ${nameFiles(files)}, where git could put no markers. Make each as it should be in ${worktree}, and run git add or git rm on it`,
  commitRefused: ({ hooks, cause }: Facts<'task' | 'cause'> & { hooks: string[] }) =>
    `${cause.replace(/[.:]$/, '')}. The repository checks each commit with its hooks (${hooks.join(', ')})`,
  nextConflict: ({ files }: Facts<'task' | 'files'>) =>
    `the rebase has gone on, and a later commit conflicts in ${nameFiles(files)}. Resolve that, and commit again`,

  midTurn: ({ task }: Facts<'task'>) =>
    `its agent is at work, and a sync would change the files under it. Wait with: honk agency wait ${task}`,
  notAsked: ({ files, cause }: Facts<'files' | 'cause'>) =>
    `the sync stays open at its conflicts in ${nameFiles(files)}, since its agent could not be asked: ${cause}`,
  editsNotCommitted: ({ task, cause }: Facts<'task' | 'cause'>) =>
    `${describeEditsNotCommitted({ cause })}. Commit it with: honk agency commit ${task} --message TEXT`,
  noSyncOpen: ({ task }: Facts<'task'>) => `there is no sync to abort in ${task}`,
  syncUnderWay: ({ task }: Facts<'task'>) =>
    `a sync of ${task} is under way, or was cut short. Finish it with: honk agency sync ${task}`,
  syncWouldOverwrite: ({ files, worktree }: Facts<'task' | 'files' | 'worktree'>) =>
    `the sync would overwrite ${nameFiles(files)} in ${worktree}, which git was told to overlook. Move that away, and try again`,

  noRemote: () => 'this repository has no remote to push to. Add one with: git remote add origin URL',
  whichRemote: ({ choices }: Facts<'choices'>) =>
    `none of the remotes (${choices.join(', ')}) is called origin. Choose one with: git config remote.pushDefault NAME`,
  nothingToPush: ({ task, base, files }: Facts<'task' | 'base' | 'files'>) =>
    `it has no commits that ${base} lacks${files.length > 0 ? `. Commit its work first, with: honk agency commit ${task}` : ''}`,
  othersCommits: ({ task, branch, remote }: Remote & Facts<'task'>) =>
    `${describeOthersCommits({ branch, remote })}. ${describeWaysRoundOthers({ branch, remote })}, in the shell of: honk agency exec ${task}`,
  ghMissing: () =>
    'a pull request needs gh, GitHub’s command, which was not found. Install it and run gh auth login, or push without a pull request',
  noPullRequest: ({ branch, remote, cause }: Remote & Facts<'cause'>) =>
    `the branch ${branch} is on ${remote}, but gh opened no pull request: ${cause}`,

  nothingToDiscard: ({ file }: Facts<'file'>) => `this task has not changed a file ${file}`,
  discardWouldOverwrite: ({ files }: Facts<'files'>) =>
    `that would overwrite ${nameFiles(files)}. Discard that first, or move it away`,
  discardInTurn: () => 'its agent is at work, and may be writing that file. Wait for its turn to end',
  writtenMeanwhile: ({ files }: Facts<'files'>) =>
    `something has just written to ${nameFiles(files)}, so that was left as it is`,
  discardForgotten: () => 'what was discarded is no longer kept',
  changedSinceDiscard: ({ files, commit }: Facts<'files'> & { commit: string }) =>
    `an undo would lose what was written to ${nameFiles(files)} after the discard. What was discarded is in the commit ${commit}`,
};

/** For those that name a flag or a command of the CLI. */
export const FINISHING_IN_APP = {
  otherWorkIsOpen: (facts: OpenWork) => describeOpenSyncInApp(facts),
  midTurn: () => 'its agent is at work, and a sync would change the files under it. Wait for its turn to end',
  editsNotCommitted: (facts: Facts<'cause'>) =>
    `${describeEditsNotCommitted(facts)}. Commit it, and sync again`,
  syncUnderWay: () => 'a sync is under way, or was cut short. Sync again to finish it',
  nothingToPush: ({ base, files }: Facts<'base' | 'files'>) =>
    `it has no commits that ${base} lacks${files.length > 0 ? '. Commit its work first' : ''}`,
  othersCommits: (facts: Remote) =>
    `${describeOthersCommits(facts)}. ${describeWaysRoundOthers(facts)}, in its shell`,
};

/** Honk can finish or abort a merge or a rebase in the task's own worktree, and not in a checkout inside that. */
export function describeOpenSync(facts: OpenWork): string {
  const ways = `with honk agency commit ${facts.task}, or undo it with honk agency sync ${facts.task} --abort`;
  return describeIfSync(facts, ways) ?? describeOpenWork(facts);
}

export function describeOpenSyncInApp(facts: OpenWork): string {
  return describeIfSync(facts, 'with a commit, or abort it') ?? describeOpenWork(facts);
}

function describeIfSync(
  { task, openWork: { folder, command, conflicts } }: OpenWork,
  ways: string,
): string | null {
  const isSync = (command === 'merge' || command === 'rebase') && folder.endsWith(`/${task}`);
  if (!isSync) return null;
  const unfinished = `a ${command} is unfinished in its worktree`;
  if (conflicts.length === 0) return `${unfinished}. Finish it ${ways}`;
  return `${unfinished}, with conflicts in ${nameFiles(conflicts)}. Resolve them and finish it ${ways}`;
}

function describeEditsNotCommitted({ cause }: Facts<'cause'>): string {
  return `the sync will conflict, so its uncommitted work has to be committed first, and ${cause}`;
}

function describeOthersCommits({ branch, remote }: Remote): string {
  return `the branch ${branch} on ${remote} has commits that this task lacks, and that git has no record of it making`;
}

/** Another clone may have a task of the same name. */
function describeWaysRoundOthers({ branch, remote }: Remote): string {
  return `If they belong to it, run git pull --no-rebase ${remote} ${branch}, and otherwise git push ${remote} HEAD:NEW-NAME`;
}
