import { expect, test } from 'vitest';
import { mergeIntoBase, removeAndArchive } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { stateWithoutSession } from './summary.ts';

const commit = (script) => `${script}; git add -A -- . ':!.agency'; git commit -qm Change`;
const FEATURE = commit('echo feature >feature; echo key >debug.key; echo off >>file');
const SQUASH_BY_HAND = 'git merge -q --squash agency/1-demo; git commit -qm Squash';
const FOLLOW_UPS = [
  ['deletes a file', commit('rm debug.key'), 'ls', 'feature\nfile'],
  ['puts a line back', commit('seq 20 >file'), 'tail -1 file', '20'],
];

async function stage(script = FEATURE) {
  const { worked, find, sh } = makeRepository();
  const folder = worktreeOf(await worked('demo', script));
  return {
    sh,
    inTask: (more) => sh(more, folder),
    merge: (squash = false) =>
      mergeIntoBase({ ...find('demo'), title: 'Demo' }, { squash, isRunning: false }),
    remove: () => removeAndArchive(find('demo'), {}),
    state: () => stateWithoutSession(find('demo')),
  };
}

test.each(FOLLOW_UPS.flatMap((row) => [true, false].map((squash) => [row[0], squash, ...row.slice(1)])))(
  'after a squash, a commit that %s is unmerged until it is brought in (squash: %s)',
  async (_name, squash, followUp, look, expected) => {
    const { sh, inTask, merge, remove, state } = await stage();
    await merge(true);
    expect(await state()).toMatchObject({ status: 'merged' });
    inTask(followUp);
    expect(await state()).toMatchObject({ status: 'stopped', was_merged: true });
    await expect(remove()).rejects.toThrow('it has 1 commit not merged');

    expect(await merge(squash)).toEqual([]);
    expect(sh(look)).toBe(expected);
    expect(sh('git log -1 --format=%b')).toBe('* Change');
    expect(await state()).toMatchObject({ status: 'merged' });
  },
);

test('a line that the task puts back after a squash, and the base has changed again, is a conflict', async () => {
  const { sh, inTask, merge } = await stage();
  await merge(true);
  inTask(commit('seq 20 >file'));
  sh(commit('seq 20 >file; echo other >>file'));
  await expect(merge(true)).rejects.toThrow('conflicts with main in file');
});

test('a squash is remembered across a rebase of the base', async () => {
  const { sh, inTask, merge } = await stage();
  await merge(true);
  sh('git commit -q --amend -m Reworded');
  inTask(commit('rm debug.key'));
  await merge(true);
  expect(sh('ls')).toBe('feature\nfile');
});

test('a squash that the base has dropped is made again', async () => {
  const { sh, merge } = await stage();
  await merge(true);
  sh('git reset -q --hard HEAD~');
  await merge(true);
  expect(sh('ls')).toBe('debug.key\nfeature\nfile');
});

test.each(FOLLOW_UPS)(
  'after a squash by hand, a commit that %s is not taken for merged',
  async (_name, followUp) => {
    const { sh, inTask, merge, remove } = await stage();
    sh(SQUASH_BY_HAND);
    inTask(followUp);
    await expect(merge()).rejects.toThrow('as the task had it earlier');
    await expect(remove()).rejects.toThrow('not merged');
  },
);

test.each([true, false])('nor is an amend of what was merged (squash: %s)', async (squash) => {
  const { inTask, merge, remove } = await stage();
  await merge(squash);
  inTask('git rm -q debug.key; git commit -q --amend --no-edit');
  await expect(merge(true)).rejects.toThrow('main has debug.key as the task had it earlier');
  await expect(remove()).rejects.toThrow('not merged');
});

test.each(FOLLOW_UPS)(
  'a commit that %s after a squash, and that a sync then undoes, has to be made again',
  async (_name, followUp, look, expected) => {
    const { sh, inTask, merge } = await stage();
    await merge(true);
    inTask(`${followUp}; git merge -q main`);
    await expect(merge(true)).rejects.toThrow(/as the task had it earlier.* Make the later change again/);
    inTask(followUp);
    await merge(true);
    expect(sh(look)).toBe(expected);
  },
);

test('reverted work that a sync has kept in the task is said to come back', async () => {
  const { sh, inTask, merge } = await stage();
  await merge(true);
  sh('git revert --no-edit HEAD');
  inTask(`${commit('touch later')}; git merge -q main`);
  expect(await merge(true)).toEqual([expect.stringContaining('may have brought that back')]);
});

test('a revert stays one after a sync, and after an edit beside it', async () => {
  const { sh, inTask, merge, state } = await stage(commit('sed -i.old s/^5$/five/ file; rm file.old'));
  await merge();
  sh('git revert --no-edit HEAD');
  sh(commit('sed -i.old s/^6$/six/ file; rm file.old'));
  expect(await state()).toMatchObject({ was_merged: true });
  inTask('git merge -q main');
  expect(await state()).toMatchObject({ was_merged: true });
});

test('an edit that the base once tried and took back is unmerged, and then merges', async () => {
  const { sh, merge, remove } = await stage(commit('echo two >file'));
  sh(`${commit('echo two >file')} --date=yesterday; git revert --no-edit HEAD`);
  await expect(remove()).rejects.toThrow('not merged');
  await merge();
  expect(sh('cat file')).toBe('two');
});

test.each([true, false])('work that was reverted is no longer merged (squash: %s)', async (squash) => {
  const { sh, inTask, merge, state } = await stage();
  await merge(squash);
  sh('git revert --no-edit HEAD');
  expect(await state()).toMatchObject({ status: 'stopped', was_merged: true });
  await expect(merge(squash)).rejects.toThrow('has since undone it in debug.key, feature, file');

  inTask(commit('touch later'));
  expect(await merge(squash)).toEqual([expect.stringContaining('undone its earlier work in debug.key')]);
  expect(sh('ls')).toBe('file\nlater');
});

test('work that the base has built on stays merged', async () => {
  const { sh, merge, state } = await stage();
  await merge(true);
  sh(commit('echo better >feature; git mv debug.key renamed.key'));
  expect(await state()).toMatchObject({ status: 'merged' });
});

test('a merge driver does not make unmerged work look merged', async () => {
  const { sh, remove } = await stage(commit('echo work >>file'));
  sh('echo "file merge=ours" >.git/info/attributes; git config merge.ours.driver true');
  sh(commit('echo mine >>file'));
  await expect(remove()).rejects.toThrow('not merged');
});
