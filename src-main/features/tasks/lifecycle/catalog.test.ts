import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { removeAndArchive } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { defaultBranch } from '../git/branches.ts';
import { Git } from '../git/git.ts';
import { worktreeOf } from '../layout.ts';
import { findByWord, readCatalog } from './catalog.ts';
import { openRepository } from './known-projects.ts';

const namesFrom = (folder) =>
  readCatalog(openRepository(folder)).tasks.map(({ id, slug }) => `${id}-${slug}`);

describe('a word', () => {
  const tasks = ['1-first', '2-precious', '3-2', '4-1234', '5-1-first', '6-twin', '7-twin'].map((name) => ({
    id: Number(name[0]),
    slug: name.slice(2),
    home: '/shop',
  }));
  const idOf = (word) => findByWord(tasks, word, { current: '/shop' }).id;

  test.each([
    ['first', 1],
    ['3', 3],
    ['1234', 4],
    ['3-2', 3],
    ['2-precious', 2],
    ['1-first', 1],
    ['5-1-first', 5],
    ['7-twin', 7],
  ])('%s names task %i', (word, id) => {
    expect(idOf(word)).toBe(id);
  });

  test('that fits two tasks is refused, naming both', () => {
    expect(() => idOf('2')).toThrow('2-precious, 3-2');
    expect(() => idOf('twin')).toThrow('6-twin, 7-twin');
  });

  test('means the current checkout’s task, but never hides one that it names in another way', () => {
    const elsewhere = [
      { id: 1, slug: 'first', home: '/other' },
      { id: 9, slug: '3', home: '/other' },
    ];
    const find = (word) => findByWord([...tasks, ...elsewhere], word, { current: '/other' });
    expect([find('first').home, find('1').home, find('precious').home]).toEqual([
      '/other',
      '/other',
      '/shop',
    ]);
    expect(() => find('3')).toThrow('3-2, 9-3');
  });
});

test('an id is not used again, however its task went', async () => {
  const { create, sh } = makeRepository();
  await removeAndArchive(await create('removed'), {});
  sh(`rm ${(await create('deleted')).file}`);
  expect((await create('third')).id).toBe(3);
  sh('git branch agency/8-left-behind');
  expect((await create('next')).id).toBe(9);
});

test('a new task is refused at once for a taken slug, a missing base, or no commits', async () => {
  const { create, sh, home, root } = makeRepository();
  await create('taken');
  await expect(create('taken')).rejects.toThrow('taken by 1-taken');
  await expect(create('other', { base_branch: 'main~0' })).rejects.toThrow('base branch not found');
  sh('git init -q ../empty');
  await expect(create('other', {}, `${home}/empty`)).rejects.toThrow('has no commits yet');
  expect(namesFrom(root)).toEqual(['1-taken']);
});

test.each([
  ['master', 'git branch main', 'main'],
  ['master', 'git switch -qc feature', 'master'],
  ['trunk', ':', 'trunk'],
  [
    'trunk',
    'git clone -q --bare . ../o; git remote add origin ../o; git fetch -q; git remote set-head origin -a; git switch -qc master',
    'trunk',
  ],
])('the default base on %s after `%s` is %s', async (branch, script, expected) => {
  const { sh, root } = makeRepository(branch);
  sh(script);
  expect(await defaultBranch(new Git(root))).toBe(expected);
});

test('every checkout has one list, in which a committed task shows once, and a removed one not at all', async () => {
  const { create, worked, find, sh, home, root } = makeRepository();
  const task = await worked('shared');
  sh('git add .agency; git commit -qm Tasks; git worktree add -q ../side; mkdir ../side/deep');
  expect((await create('later', {}, `${home}/side`)).home).toBe(root);
  for (const folder of [root, `${home}/side/deep`, worktreeOf(task)]) {
    expect(namesFrom(folder)).toEqual(['1-shared', '2-later']);
  }

  await removeAndArchive(find('shared', `${home}/side`), {});
  expect(namesFrom(`${home}/side`)).toEqual(['2-later']);
});

test('git shows none of Honk’s files but the tasks and the settings', async () => {
  const { worked, sh } = makeRepository();
  await worked('demo');
  expect(sh('git status --porcelain -uall')).toBe('?? .agency/config.toml\n?? .agency/tasks/1-demo.md');
});

test('a slip in a task’s file is given with its line, and how to mend it', async () => {
  const { create, root } = makeRepository();
  const { file } = await create('demo');
  writeFileSync(file, readFileSync(file, 'utf8').replace('title: demo', 'title: Fix: the login'));
  expect(readCatalog(openRepository(root)).problems).toEqual([
    expect.stringMatching(/line 2 is not valid YAML .* quotes/),
  ]);
});

test('no task’s whole name is another’s slug', async () => {
  const { create, root } = makeRepository();
  await create('first');
  await expect(create('1-first')).rejects.toThrow('taken by 1-first');
  await create('3-next');
  await create('next');
  expect(namesFrom(root)).toEqual(['1-first', '2-3-next', '4-next']);
});

test('a worktree whose task file git has taken is not forgotten', async () => {
  const { worked, sh, root } = makeRepository();
  await worked('demo');
  const problems = () => readCatalog(openRepository(root)).problems;
  sh('git stash -uq');
  expect(problems()).toEqual([expect.stringMatching(/1-demo\.md: it is missing.*worktrees\/1-demo/)]);
  sh('git stash pop -q');
  expect(problems()).toEqual([]);
});

test('an empty .git is no repository, above a folder or inside a checkout', () => {
  const { home, root, sh } = makeRepository();
  sh('mkdir -p ../outer/.git ../outer/plain part/.git');
  expect(openRepository(`${home}/outer/plain`)).toMatchObject({
    root: `${home}/outer/plain`,
    gitFolder: null,
  });
  expect(openRepository(`${root}/part`)).toMatchObject({ root, current: root });
});
