import type { Git } from './git.ts';
import { resetInIndex } from './half-step.ts';
import { treeOf } from './merged.ts';
import { changesOf, pathsChanged } from './step.ts';

// The index says what no file can: that one is no longer to be tracked, or is to be although it is ignored.

/** What is staged, as a hidden commit on top of HEAD. Undefined when nothing is. */
export async function saveStaged(inside: Git): Promise<string | undefined> {
  const tree = await inside.run('write-tree');
  return tree === (await treeOf(inside, 'HEAD')) ? undefined : inside.makeHiddenCommit(tree, ['HEAD']);
}

/** Leaves just that staged again. An edit to a file that HEAD has changed since is left unstaged. */
export async function restage(inside: Git, saved: string | undefined): Promise<void> {
  await inside.run('reset', '--quiet');
  // Git may have pruned it while a conflict stood open for weeks.
  if (!saved || !(await inside.commitOf(saved))) return;
  const changedSince = new Set(await pathsChanged(inside, { from: `${saved}^`, to: 'HEAD' }));
  const staged = await changesOf(inside, { from: `${saved}^`, to: saved });
  const stillValid = staged.filter(({ path, to }) => to === null || !changedSince.has(path));
  await resetInIndex(
    inside,
    saved,
    stillValid.map(({ path }) => path),
  );
}
