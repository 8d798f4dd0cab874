import { nameFiles } from '../../../contract/tasks/changes.ts';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import type { Git } from '../git/git.ts';
import { GUARDS, installedHooks } from '../git/hooks.ts';
import { treeOf } from '../git/merged.ts';
import { findOpenWork } from '../git/open-work.ts';
import { nestedWork, snapshotOf, stageAll } from '../git/snapshot.ts';
import { restage, saveStaged } from '../git/staged.ts';
import { locksIn } from '../git/step.ts';
import { uncommittedFiles } from '../git/working-files.ts';
import { updateRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { awaitGit } from '../processes/running-git.ts';
import { isRefusal, refusal } from '../refusals/refusal.ts';
import { refuseIfMarked, untouchedConflicts } from './conflicts.ts';
import { continueRebase } from './continue-rebase.ts';
import { openOwnCheckout } from './own-checkout.ts';

export interface CommitWish {
  message?: string | null;
  env?: NodeJS.ProcessEnv;
  /** Gets what git and its hooks print. */
  onOutput?(text: string): void;
}

export interface Committed {
  /** Null when there was nothing to commit. */
  commit: string | null;
  notes: string[];
}

/** Commits all the task's work, through git's hooks. That also finishes a sync whose conflicts are settled. */
export async function commitWork(task: Task, wish: CommitWish): Promise<Committed> {
  const { inside, notes } = await openOwnCheckout(task, wish.env);
  // The git of a commit that was cut short may still be running its hooks.
  if (locksIn(inside).length > 0) await awaitGit(({ argv }) => argv.includes(inside.folder));
  const before = await inside.run('rev-parse', 'HEAD');
  const open = (await findOpenWork(inside))?.openWork;
  if (open?.command && !['merge', 'rebase'].includes(open.command)) {
    throw refusal('otherWorkIsOpen', { task: nameOf(task), openWork: open });
  }

  const tree = await snapshotOf(inside);
  await refuseIfMarked(inside, task, tree);
  const files = await untouchedConflicts(inside, task, open?.conflicts ?? [], tree);
  if (files.length > 0) throw refusal('sideNotChosen', { files, worktree: inside.folder });
  if (open?.command === 'rebase') await continueRebase(inside, task, tree, wish.message);
  await commitAll(inside, task, wish);
  if (open?.command === 'merge') updateRecord(task, { syncing: undefined });

  const after = await inside.run('rev-parse', 'HEAD');
  const isNew = after !== before || open?.command === 'rebase';
  return { commit: isNew ? after : null, notes: [...notes, ...(await notesOnRest(inside))] };
}

/** Does nothing when there is nothing to commit. */
export async function commitAll(inside: Git, task: Task, { message, onOutput }: CommitWish): Promise<void> {
  const isMerging = (await inside.commitOf('MERGE_HEAD')) !== null;
  const isUnchanged = (await snapshotOf(inside)) === (await treeOf(inside, 'HEAD'));
  if (isUnchanged && !isMerging) return;
  if (!(await inside.hasIdentity())) throw refusal('noIdentity');

  const mayHaveConflicts = (await findOpenWork(inside)) !== null;
  const staged = mayHaveConflicts ? undefined : await saveStaged(inside);
  await stageAll(inside);
  // A merge has a message of its own, with comments. A title may begin with `#`.
  const hasOwnMessage = isMerging && !message;
  const wording = hasOwnMessage ? ['--no-edit', '--cleanup=strip'] : ['--file=-', '--cleanup=whitespace'];
  const input = message ?? (task.title.trim() || task.slug);
  try {
    await inside.output(['commit', '--quiet', ...wording], { input }, onOutput);
  } catch (error) {
    const hooks = isRefusal(error, 'gitFailed') ? await installedHooks(inside, GUARDS.squash) : [];
    if (hooks.length === 0) throw error;
    if (!mayHaveConflicts) await restage(inside, staged);
    throw refusal('commitRefused', { task: nameOf(task), hooks, cause: errorMessage(error) });
  }
}

async function notesOnRest(inside: Git): Promise<string[]> {
  const left = await uncommittedFiles(inside);
  if (left.length === 0) return [];
  const nested = await nestedWork(inside);
  const others = left.filter((file) => !nested.includes(file.replace(/\/$/, '')));
  return [
    ...nested.map((folder) => `${folder} is a repository of its own, so its files were not committed.`),
    ...(others.length > 0 ? [`Changed meanwhile, and not committed: ${nameFiles(others)}.`] : []),
  ];
}
