import type { ChangedFile } from '../../../contract/tasks/changes.ts';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import type { Git } from '../git/git.ts';
import { resetInIndex } from '../git/half-step.ts';
import { isKept, keepFiles } from '../git/kept.ts';
import { findOpenWork } from '../git/open-work.ts';
import { restoreFiles, snapshotOf } from '../git/snapshot.ts';
import { changesOf, editsInTheWay, pathsChanged, statOf, SUBMODULE_MODE, type Step } from '../git/step.ts';
import { uncommittedFiles, withScratchIndex } from '../git/working-files.ts';
import { forkOf } from '../lifecycle/changes.ts';
import type { Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { openOwnCheckout } from './own-checkout.ts';

/**
 * Puts a file back as it was where the task left its base. Returns a kept commit that has the files as they were,
 * and whose parent has them as they now are.
 */
export async function discardChanges(
  task: Task,
  file: Pick<ChangedFile, 'path' | 'old_path'>,
  env?: NodeJS.ProcessEnv,
): Promise<string> {
  const inside = await openSettled(task, env);
  const fork = await forkOf(inside, task, 'HEAD');
  const refuseIfWritten = watchFiles(inside, [file.path, file.old_path ?? file.path]);
  const before = await snapshotOf(inside);
  const changes = await changesOf(inside, { from: before, to: fork });
  const chosen = changes.filter(({ path }) => path === file.path || path === file.old_path);
  const isFile = chosen.every(({ from, to }) => ![from?.mode, to?.mode].includes(SUBMODULE_MODE));
  if (chosen.length === 0 || !isFile) throw refusal('nothingToDiscard', { file: file.path });

  const files = chosen.map(({ path }) => path);
  const after = await treeWith(inside, before, fork, files);
  await refuseIfOthersWouldGo(inside, { from: before, to: after }, files);
  const undo = await keepFiles(inside, before, await inside.makeHiddenCommit(after, []));
  await restoreFiles(inside, after, files, refuseIfWritten);
  await resetInIndex(inside, 'HEAD', files);
  return undo;
}

/** It refuses when one of the files has changed since, as that would be lost. */
export async function undoDiscard(task: Task, undo: string, env?: NodeJS.ProcessEnv): Promise<void> {
  const inside = await openSettled(task, env);
  if (!(await isKept(inside, undo))) throw refusal('discardForgotten');
  const files = await pathsChanged(inside, { from: `${undo}^`, to: undo });
  const refuseIfWritten = watchFiles(inside, files);
  const changedSince = await pathsChanged(inside, { from: `${undo}^`, to: await snapshotOf(inside) });
  const edited = files.filter((file) => changedSince.includes(file));
  if (edited.length > 0) throw refusal('changedSinceDiscard', { files: edited, commit: undo });
  await refuseIfOthersWouldGo(inside, { from: `${undo}^`, to: undo }, files);
  await restoreFiles(inside, undo, files, refuseIfWritten);
}

/** Returns a check that none of them has been written since, for the last moment before they are replaced. */
function watchFiles(inside: Git, files: string[]): () => void {
  const stampOf = (file: string): string => {
    const stats = statOf(inside, file);
    return [stats?.ino, stats?.size, stats?.ctimeMs].join(' ');
  };
  const stamps = files.map(stampOf);
  return () => {
    const written = files.filter((file, index) => stampOf(file) !== stamps[index]);
    if (written.length > 0) throw refusal('writtenMeanwhile', { files: [...new Set(written)] });
  };
}

async function openSettled(task: Task, env?: NodeJS.ProcessEnv): Promise<Git> {
  const { inside } = await openOwnCheckout(task, env);
  const open = await findOpenWork(inside);
  if (open) throw refusal('otherWorkIsOpen', { task: nameOf(task), ...open });
  return inside;
}

/** A tree, with some files as `source` has them. */
function treeWith(git: Git, tree: string, source: string, files: string[]): Promise<string> {
  return withScratchIndex(git, null, async (scratch) => {
    await scratch.run('read-tree', tree);
    await resetInIndex(scratch, source, files);
    return scratch.run('write-tree');
  });
}

/** A folder, or an ignored file, may have taken the place of a file that was deleted. */
async function refuseIfOthersWouldGo(inside: Git, step: Step, files: string[]): Promise<void> {
  const keptToo = new Set((await uncommittedFiles(inside)).filter((file) => files.includes(file)));
  const overwritten = (await editsInTheWay(inside, step)).filter((file) => !keptToo.has(file));
  const displaced = (await pathsChanged(inside, step)).filter((file) => !files.includes(file));
  const others = [...new Set([...overwritten, ...displaced])];
  if (others.length > 0) throw refusal('discardWouldOverwrite', { files: others });
}
