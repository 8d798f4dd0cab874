import { expect, test } from 'vitest';
import { mergeIntoBase } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { filePatch, listChanges } from './changes.ts';

test('commits, edits and untracked files all show, and the task’s own index is left alone', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked(
    'demo',
    `git mv file 'é\tmoved'; git commit -qm Move; echo x >>.gitignore; echo new >'[a]*'; printf '\\0' >binary; touch ignored; git init -q empty`,
  );
  sh(
    'touch upstream; git add upstream; git commit -qm Upstream; git config diff.noprefix true; git config color.ui always',
  );
  const before = sh('git status --porcelain', worktreeOf(task));

  const { files, ...counts } = await listChanges(task);
  expect(files.map((file) => Object.values(file))).toEqual([
    ['.gitignore', null, 'modified', 1, 0],
    ['[a]*', null, 'added', 1, 0],
    ['binary', null, 'added', null, null],
    ['é\tmoved', 'file', 'renamed', 0, 0],
  ]);
  expect(counts).toEqual({
    commits: 1,
    uncommitted: 4,
    notes: ['empty/ is a repository of its own, so its files are not shown.'],
  });
  expect((await filePatch(task, files[1])).patch).toMatch(/^diff --git a\/\[a\]\* b.*\n\+new\n$/s);
  expect(sh('git status --porcelain', worktreeOf(task))).toBe(before);
});

test('a file that gave way to a folder shows without what is in the folder', async () => {
  const task = await makeRepository().worked(
    'demo',
    'git rm -q file; mkdir file; echo x >file/in; git add .',
  );
  const { patch } = await filePatch(task, { path: 'file', old_path: null });
  expect(patch.match(/^diff .*/gm)).toEqual(['diff --git a/file b/file']);
});

test('a file that is too large to show is still listed', async () => {
  const task = await makeRepository().worked('demo', 'seq 1500000 >huge; seq 200000 >long');
  const { files } = await listChanges(task);
  expect(files.map(({ added }) => added)).toEqual([null, 200_000]);
  for (const file of files) expect(await filePatch(task, file)).toEqual({ patch: null });
});

test('a draft has changed nothing, and a merged task still shows what it brought', async () => {
  const { create, worked, find } = makeRepository();
  expect((await listChanges(await create('draft'))).files).toEqual([]);
  await mergeIntoBase(await worked('demo', 'touch new; git add new; git commit -qm New'), {
    isRunning: false,
  });
  expect((await listChanges(find('demo'))).files).toMatchObject([{ path: 'new' }]);
});

test.each(['', '--sparse-index'])('a new file outside a sparse cone is listed %s', async (flag) => {
  const { worked, sh } = makeRepository();
  sh(`mkdir app lib; touch app/a lib/l; git add .; git commit -qm Two; git sparse-checkout set ${flag} app`);
  const task = await worked('demo', 'mkdir lib tools; echo 1 >app/new; echo 2 >lib/new; echo 3 >tools/new');
  const { files } = await listChanges(task);
  expect(files.map((file) => file.path)).toEqual(['app/new', 'lib/new', 'tools/new']);
});

test('a branch that the agent only looked at is said not to be its work', async () => {
  const { worked, sh } = makeRepository();
  sh('git switch -qc theirs; touch wip; git add wip; git commit -qm Wip; git switch -q main');
  const { notes } = await listChanges(await worked('demo', 'git switch -q theirs'));
  expect(notes).toEqual([expect.stringContaining('is on theirs')]);
});
