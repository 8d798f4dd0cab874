import { expect } from 'vitest';
import { liveTest as test } from '../../../testing/live.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { markWorktree } from '../processes/agent-mark.ts';
import { forgetInterruptions, markInterrupted, tasksWithoutHost } from './interruption.ts';
import { openRepository } from './known-projects.ts';
import { updateRecord } from './record.ts';
import { listTasks } from './summary.ts';
import { writeStatus } from './task.ts';

const recordRun = (task, status) =>
  updateRecord(task, { run: { id: 'run', worktree: '', exit_code: null, attention: null, status } });

test('only what went down with its host is interrupted, until a person leaves it stopped', async ({
  scene,
}) => {
  const { root, worked } = makeRepository();
  const tasks = {};
  const runs = {
    killed: 'running',
    shut: 'failed',
    rested: 'stopped',
    here: 'running',
    alive: 'running',
    read: 'running',
  };
  for (const [slug, status] of Object.entries(runs)) {
    tasks[slug] = await worked(slug);
    recordRun(tasks[slug], status);
  }
  markInterrupted(tasks.shut);
  writeStatus(tasks.read, 'reviewed');
  writeStatus(await worked('unrecorded'), 'running');
  await markWorktree(tasks.alive, scene.spawn('cat', []).pid);
  const running = [{ task: tasks.here, state: { status: 'running' } }];
  const listed = async () => (await listTasks(openRepository(root), running)).tasks;
  const toResume = async () =>
    (await tasksWithoutHost(openRepository(root), running)).map(({ slug }) => slug);

  const interrupted = (await listed()).filter((task) => task.interrupted);
  expect(interrupted.map(({ slug, status }) => `${slug} ${status}`)).toEqual([
    'killed stopped',
    'shut stopped',
    'unrecorded stopped',
  ]);
  expect(await toResume()).toEqual(['killed', 'shut', 'alive', 'unrecorded']);

  await forgetInterruptions(() => running);
  expect(await toResume()).toEqual(['alive']);
  expect((await listed()).slice(0, 2).map(({ status }) => status)).toEqual(['stopped', 'stopped']);
});
