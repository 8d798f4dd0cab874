import { nameFiles } from '../../../contract/tasks/changes.ts';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { filesWithNewMarkers } from '../git/conflict-markers.ts';
import type { Git } from '../git/git.ts';
import { GUARDS, installedHooks } from '../git/hooks.ts';
import { keepFiles } from '../git/kept.ts';
import { findOpenWork } from '../git/open-work.ts';
import { nestedWork, snapshotOf, stageAll } from '../git/snapshot.ts';
import { locksIn, pathsChanged } from '../git/step.ts';
import { uncommittedFiles } from '../git/working-files.ts';
import { readRecord, updateRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { awaitGit } from '../processes/running-git.ts';
import type { Facts } from '../refusals/facts.ts';
import { isRefusal, refusal } from '../refusals/refusal.ts';
import { finishSync } from '../worktrees/syncing.ts';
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
  if (open) notes.push(...(await notesOnUnchanged(inside, open, tree)));
  if (open?.command === 'rebase') await continueRebase(inside, task, tree);
  await commitAll(inside, task, wish);
  if (open?.command === 'merge') updateRecord(task, { syncing: undefined });

  const after = await inside.run('rev-parse', 'HEAD');
  const isNew = after !== before || open?.command === 'rebase';
  return { commit: isNew ? after : null, notes: [...notes, ...(await notesOnRest(inside))] };
}

/** Does nothing when there is nothing to commit. */
export async function commitAll(inside: Git, task: Task, { message, onOutput }: CommitWish): Promise<void> {
  const isMerging = (await inside.commitOf('MERGE_HEAD')) !== null;
  const isUnchanged = (await snapshotOf(inside)) === (await inside.run('rev-parse', 'HEAD^{tree}'));
  if (isUnchanged && !isMerging) return;
  if (!(await inside.hasIdentity())) throw refusal('noIdentity');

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
    throw refusal('commitRefused', { task: nameOf(task), hooks, cause: errorMessage(error) });
  }
}

/** A file that the other side of a merge has with markers in it is none of this task's doing. */
export async function refuseIfMarked(inside: Git, task: Task, tree: string): Promise<void> {
  const marked = await filesWithNewMarkers(inside, { from: 'HEAD', to: tree });
  if (marked.length === 0) return;
  const other = await inside.commitOf('MERGE_HEAD');
  const againstOther = other ? await filesWithNewMarkers(inside, { from: other, to: tree }) : marked;
  const files = marked.filter((file) => againstOther.includes(file));
  if (files.length > 0) throw refusal('markersLeft', { task: nameOf(task), files, worktree: inside.folder });
}

async function continueRebase(inside: Git, task: Task, tree: string): Promise<void> {
  if (!(await inside.hasIdentity())) throw refusal('noIdentity');
  const { syncing } = readRecord(task);
  await stageAll(inside);
  // A rebase that is cut short is undone whole, so how its conflicts were settled is kept apart.
  const settled = syncing && (await keepFiles(inside, tree, syncing.work));
  if (syncing) updateRecord(task, { syncing: { ...syncing, stopped_at: undefined, settled } });

  const args = ['rebase', '--continue'];
  const result = await inside.withVariables({ GIT_EDITOR: ':' }).start(args);
  if (result.isTerminated) throw inside.failure(args, result);
  const open = (await findOpenWork(inside))?.openWork;
  if (!open) return syncing && finishSync(inside, task, syncing);

  if (syncing) updateRecord(task, { syncing: { ...syncing, stopped_at: await snapshotOf(inside) } });
  if (open.conflicts.length === 0) throw inside.failure(args, result);
  throw refusal('nextConflict', { task: nameOf(task), files: open.conflicts });
}

/** Git marks no conflict in a binary file, nor in one that a side deleted, so nothing shows that it was looked at. */
async function notesOnUnchanged(
  inside: Git,
  open: Facts<'openWork'>['openWork'],
  tree: string,
): Promise<string[]> {
  const changed = await pathsChanged(inside, { from: 'HEAD', to: tree });
  const files = open.conflicts.filter((file) => !changed.includes(file));
  if (files.length === 0) return [];
  const [kept, dropped] = open.command === 'merge' ? ['task', 'base'] : ['base', 'task'];
  return open.command
    ? [`In ${nameFiles(files)}, the ${kept}’s version was kept, and not the ${dropped}’s.`]
    : [];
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
