import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { removeAndArchive } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { gitFor } from '../lifecycle/task.ts';
import { ensureWorktree } from './checkout.ts';
import { copyIgnored } from './setup.ts';

/** What git leaves when it is killed among the files. */
const CUT_SHORT =
  'admin=$(git rev-parse --git-dir); rm file "$admin/index"; echo initializing >"$admin/locked"';
const ensure = (task) => ensureWorktree(gitFor(task), task);

test('a failing post-checkout hook fails every start, until it is mended', async () => {
  const { create, sh, root } = makeRepository();
  const task = await create('demo');
  writeFileSync(`${root}/.git/hooks/post-checkout`, '#!/bin/sh\necho no licence >&2; exit 1', {
    mode: 0o755,
  });
  await expect(ensure(task)).rejects.toThrow(/post-checkout hook failed.*no licence/);
  await expect(ensure(task)).rejects.toThrow('no licence');
  sh('rm .git/hooks/post-checkout');
  expect(await ensure(task)).toEqual([]);
});

test('a git that is killed during the checkout leaves nothing', async () => {
  const { create, sh } = makeRepository();
  sh(`echo 'file filter=deadly' >.git/info/attributes; git config filter.deadly.smudge 'kill -9 $PPID'`);
  const task = await create('demo');
  await expect(ensure(task)).rejects.toThrow('git worktree');
  expect(sh('ls -A .agency/worktrees; git branch --list "agency/*"; git worktree list | wc -l')).toBe('1');
});

test('half a checkout is made again, and can be removed', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', CUT_SHORT);
  expect(await ensure(task)).toEqual([]);
  expect(sh('git status --porcelain; wc -l <file', worktreeOf(task))).toBe('20');
  for (const force of [false, true]) {
    const other = await worked('other', CUT_SHORT);
    await removeAndArchive(other, { force });
    expect(existsSync(worktreeOf(other))).toBe(false);
  }
});

test('what someone wrote in half a checkout is set aside', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', `echo mine >draft; ${CUT_SHORT}`);
  const [note] = await ensure(task);
  expect(sh(`cat ${/kept in (.*)\.$/.exec(note)[1]}/draft`)).toBe('mine');
});

test.each([
  ['moved', 'mv shop new'],
  ['moved and pruned', 'mv shop new; git -C new worktree prune'],
  ['copied', 'cp -a shop new'],
])('the worktree of a repository that was %s works at the new place', async (name, script) => {
  const { worked, find, sh, home, root } = makeRepository();
  await worked('demo', 'echo work >>file');
  sh(script, home);
  const task = find('demo', `${home}/new`);
  await ensure(task);
  expect(sh('git status --porcelain; git rev-parse --git-common-dir', worktreeOf(task))).toBe(
    `M file\n${home}/new/.git`,
  );
  expect(sh(`cat shop/.git/worktrees/*/gitdir 2>/dev/null || :`, home)).toBe(
    name === 'copied' ? `${root}/.agency/worktrees/1-demo/.git` : '',
  );
});

test('only ignored files from inside the repository are copied, and never over the agent’s', async () => {
  const { worked, sh } = makeRepository();
  sh(
    `printf '.env\\nkeys/\\nlink\\n' >>.gitignore; git commit -qam Ignore; mkdir keys; touch .env keys/one plain ignored ../secret; ln -s ../secret link`,
  );
  const task = await worked('demo', 'echo own >ignored');
  expect(
    await copyIgnored(gitFor(task), task, ['.env', 'keys', 'ignored', 'plain', 'link', 'absent']),
  ).toEqual([
    expect.stringContaining('plain was not copied: git does not ignore it'),
    expect.stringContaining('link was not copied: it leads out'),
    expect.stringContaining('absent was not copied: there is none'),
  ]);
  expect(sh('cat ignored; ls .env keys/one; git status --porcelain', worktreeOf(task))).toBe(
    'own\n.env\nkeys/one',
  );
});

test('a branch that is in the way of the tasks’ branches is named', async () => {
  const { worked, sh } = makeRepository();
  sh('git branch agency');
  await expect(worked('demo')).rejects.toThrow('git branch -m agency');
});

test('a worktree inside a checkout that git can remove locks that checkout until the task is gone', async () => {
  const { create, sh, home } = makeRepository();
  sh('git clone -q --bare . ../bare; git -C ../bare worktree add -qb side ../side');
  const task = await create('demo', {}, `${home}/side`);
  expect(await ensureWorktree(gitFor(task), task)).toEqual([expect.stringContaining('is now locked')]);
  expect(() => sh('git -C ../bare worktree remove --force ../side')).toThrow('worktrees of Honk tasks');
  await removeAndArchive(task, {});
  expect(sh('git -C ../bare worktree remove --force ../side; ls ..')).not.toContain('side');
});

test('a worktree that was deleted by hand comes back with the commits that only git’s folder for it had', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked(
    'demo',
    'git switch -q --detach; echo work >file; git commit -qam Work; rm -r "$PWD"',
  );
  await ensureWorktree(gitFor(task), task);
  expect(sh('cat file; git status --porcelain', worktreeOf(task))).toBe('work');
});
