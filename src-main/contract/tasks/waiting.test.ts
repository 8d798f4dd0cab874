import { expect, test } from 'vitest';
import { repositoryName, waitingTasks } from './waiting.ts';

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
