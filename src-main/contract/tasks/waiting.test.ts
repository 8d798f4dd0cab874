import { expect, test } from 'vitest';
import { labelOf, repositoryName, waitingTasks } from './waiting.ts';

test('a repository is named by as little of its path as tells it from the others', () => {
  const roots = ['/a/work/shop', '/b/work/shop', '/a/play/shop', '/a/workshop', '/shop'];
  expect(roots.map((root) => repositoryName(root, roots))).toEqual([
    'a/work/shop',
    'b/work/shop',
    'play/shop',
    'workshop',
    '/shop',
  ]);
});

test('a task that cannot go on comes before one that has finished', () => {
  const tasks = ['done', null, 'needs_you'].map((attention, id) => ({
    id,
    slug: 'task',
    attention,
    project_root: '/shop',
  }));
  expect(waitingTasks(tasks).map(({ name }) => name)).toEqual(['2-task', '0-task']);
});

test.each([
  ['ログインを直す', '“ログインを直す”'],
  ['task-2', '2-task-2'],
  [' ', '2-task-2'],
  [undefined, '2-task-2'],
  ['Clear\u001b[2J', '“Clear\\x1b[2J”'],
  ['🪿'.repeat(51), `“${'🪿'.repeat(50)}…”`],
])('a task with the title %j is called %s', (title, label) => {
  expect(labelOf('2-task-2', title)).toBe(label);
});

test('a secret in a title is masked', () => {
  expect(labelOf('1-deploy', 'Use https://me:hunter2@example.invalid')).not.toContain('hunter2');
});
