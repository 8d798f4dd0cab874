import { expect, test } from 'vitest';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { commitWork } from './commit.ts';
import { discardChanges, undoDiscard } from './discard.ts';

const hook = (name, script) =>
  `printf '#!/bin/sh\n${script}\n' >.git/hooks/${name}; chmod +x .git/hooks/${name}`;

async function stage(work) {
  const repository = makeRepository();
  const task = await repository.worked('demo', work);
  return { ...repository, task, inTask: (script) => repository.sh(script, worktreeOf(task)) };
}

test('a commit takes edits, deletions and new files, and no ignored one', async () => {
  const { task, inTask } = await stage('rm file; mkdir "a b"; echo new >"a b/-n"; echo secret >ignored');
  await commitWork({ ...task, title: '#12 Mend it' }, {});
  expect(inTask('git show --name-status --format=%s')).toBe('#12 Mend it\n\nA\ta b/-n\nD\tfile');
  expect(await commitWork(task, {})).toEqual({ commit: null, notes: [] });
});

test('hooks have their say, and what one changes afterwards is named', async () => {
  const { task, sh } = await stage('echo new >new');
  sh(hook('commit-msg', 'grep -q ^fix: "$1" || { echo begin with fix; exit 1; }'));
  sh(hook('post-commit', 'echo later >>new'));
  const printed = [];
  const onOutput = (text) => printed.push(text);
  await expect(commitWork(task, { onOutput })).rejects.toThrow(
    'begin with fix. The repository checks each commit with its hooks (commit-msg)',
  );
  expect(printed.join('')).toBe('begin with fix\n');
  expect((await commitWork(task, { message: 'fix: it' })).notes).toEqual([
    'Changed meanwhile, and not committed: new.',
  ]);
});

test('a repository inside the worktree is left out, and not committed as a pointer', async () => {
  const { task, inTask } = await stage(
    'echo new >new; git clone -q ../../.. clone; git init -q empty; mkdir -p sub/.git',
  );
  const { notes } = await commitWork(task, {});
  expect(inTask('git show --name-only --format=')).toBe('new');
  expect(notes).toEqual(
    ['clone', 'empty'].map((name) => `${name} is a repository of its own, so its files were not committed.`),
  );
});

test.each([
  ['a draft', null, 'has no worktree'],
  ['no identity', 'touch new; git config user.name ""', 'does not know who commits'],
  ['the base branch', 'git -C ../../.. switch -qc aside; git switch -q main; touch new', 'is on main'],
  ['a revert', 'git rev-parse HEAD >$(git rev-parse --git-dir)/REVERT_HEAD', 'revert --abort'],
  ['a lock', 'touch new $(git rev-parse --git-dir)/index.lock', 'git is locked'],
])('a commit is refused for %s', async (_name, work, words) => {
  const { create, worked } = makeRepository();
  await expect(commitWork(await (work ? worked('demo', work) : create('demo')), {})).rejects.toThrow(words);
});

test.each([
  [
    'an edit on top of a commit',
    'echo one >>file; git commit -qam One; echo two >>file; git add file',
    'file',
    null,
  ],
  ['a new file', 'mkdir deep; echo new >"deep/[a]*"; chmod +x deep/*', 'deep/[a]*', null],
  ['a deletion', 'git rm -q file; git commit -qm Gone', 'file', null],
  ['a rename', 'git mv file moved', 'moved', 'file'],
])('%s is discarded alone, and comes back', async (_name, work, path, oldPath) => {
  const { task, inTask } = await stage(`${work}; echo other >other`);
  const look =
    'find . -type f ! -name .git | sort | xargs ls -l | cut -c1-10; cat file moved deep/* other 2>/dev/null || :';
  const before = inTask(look);
  const undo = await discardChanges(task, { path, old_path: oldPath });
  expect(inTask('ls; cat file | wc -l').split(/\s+/)).toEqual(['file', 'other', '20']);
  inTask('git gc -q --prune=now');
  await undoDiscard(task, undo);
  expect(inTask(look)).toBe(before);
});

test('a file that is written while it is being discarded is left as it is', async () => {
  const { task, inTask, sh } = await stage('echo first >>file');
  sh(hook('reference-transaction', 'echo second >file'));
  await expect(discardChanges(task, { path: 'file', old_path: null })).rejects.toThrow(
    'has just written to file',
  );
  expect(inTask('cat file')).toBe('second');
});

test('an undo never overwrites what was written after the discard', async () => {
  const { task, inTask } = await stage('echo first >>file');
  const undo = await discardChanges(task, { path: 'file', old_path: null });
  inTask('echo second >file');
  await expect(undoDiscard(task, undo)).rejects.toThrow('written to file after the discard');
  await expect(undoDiscard(task, inTask('git rev-parse HEAD'))).rejects.toThrow('no longer kept');
  expect(inTask('cat file')).toBe('second');
});

test.each([
  ['a file that has not changed', ':', 'file', 'has not changed a file'],
  ['an ignored file', 'echo secret >ignored', 'ignored', 'has not changed a file'],
  [
    'a file whose place a folder has taken',
    'rm file; mkdir file; echo x >file/inner',
    'file',
    'would overwrite file/inner',
  ],
  [
    'a merge that is open',
    'echo x >>file; git rev-parse HEAD >$(git rev-parse --git-dir)/MERGE_HEAD',
    'file',
    'a merge is unfinished',
  ],
])('a discard is refused for %s', async (_name, work, path, words) => {
  const { task } = await stage(work);
  await expect(discardChanges(task, { path, old_path: null })).rejects.toThrow(words);
});
