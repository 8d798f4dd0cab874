import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../../../testing/live.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { markWorktree } from '../processes/agent-mark.ts';
import { taskChoices } from './create.ts';
import { knownRepositories, openRepository } from './known-projects.ts';
import { summariseProject } from './projects.ts';
import { forgetLastScreen, readLastScreen, updateRecord, writeLastScreen } from './record.ts';
import { listTasks } from './summary.ts';

// `gc` and the dashboard decide from these lists what may be removed.

const RUN = { id: 'run', worktree: '', exit_code: null, attention: null };
const statusesIn = async (root, running) =>
  (await listTasks(openRepository(root), running)).tasks.map(({ slug, status }) => `${slug} ${status}`);

test('a task whose host has gone is running for just as long as its agent lives', async ({ scene }) => {
  const { root, worked, create } = makeRepository();
  const [lost, failed] = [await worked('lost'), await create('failed')];
  updateRecord(lost, { run: { ...RUN, status: 'running' } });
  updateRecord(failed, { run: { ...RUN, status: 'failed', exit_code: 3 } });
  const agent = scene.spawn('cat', []);
  await markWorktree(lost, agent.pid);
  expect(await statusesIn(root)).toEqual(['lost running', 'failed failed']);

  agent.stdin.end();
  await agent.exited;
  expect(await statusesIn(root)).toEqual(['lost stopped', 'failed failed']);
});

test('a running task is listed even when its file is gone, and files that are broken are named', async () => {
  const { root, create, find } = makeRepository();
  const [running, broken] = [await create('busy'), await create('broken'), await create('draft')];
  rmSync(running.file);
  writeFileSync(broken.file, 'no front matter');
  writeFileSync(`${root}/.agency/tasks/stray.md`, '');
  const state = { status: 'idle', attention: null, exit_code: null, hung_up: false };
  expect(await statusesIn(root, [{ task: running, state }])).toEqual(['busy idle', 'draft draft']);
  expect((await listTasks(openRepository(root))).problems).toHaveLength(2);
  expect(() => find('broken')).toThrow(broken.file);
  expect(() => find('busy')).toThrow('not found');
});

test('a repository is listed once, and broken settings hide none of its tasks', async () => {
  const { root, create } = makeRepository();
  await create('one');
  await create('two');
  const [repository, ...others] = knownRepositories();
  expect([repository.root, others]).toEqual([root, []]);
  expect((await summariseProject(repository, [])).agents).toContain('fake');

  writeFileSync(`${root}/.agency/config.toml`, '[broken');
  expect(await summariseProject(repository, [])).toMatchObject({ tasks: [{ id: 1 }, { id: 2 }], agents: [] });
});

test('the choices for a new task leave out other tasks’ branches and names', async () => {
  const { home, root, worked } = makeRepository();
  await worked('feat');
  mkdirSync(`${home}/bin`);
  writeFileSync(`${home}/bin/codex`, '', { mode: 0o755 });
  const env = { ...process.env, PATH: `${home}/bin:/usr/bin:/bin` };
  const choices = await taskChoices(openRepository(root), env);
  expect(choices).toMatchObject({ branches: ['main'], taken_slugs: ['feat', '1-feat'] });
  expect(choices.agents).toContainEqual({ name: 'codex', installed: true });
  expect(choices.agents).toContainEqual({ name: choices.default_agent, installed: true });

  writeFileSync(`${root}/.agency/config.toml`, 'default_agent = "fake"');
  expect((await taskChoices(openRepository(root), env)).default_agent).toBe('fake');
});

test('forgetting one task’s last screen spares another’s', async () => {
  const { create } = makeRepository();
  const tasks = [await create('one'), await create('two')];
  const screen = { rows: 24, cols: 80, text: 'bye', ansi: 'bye' };
  for (const task of tasks) writeLastScreen(task, screen);
  forgetLastScreen(tasks[0]);
  expect(tasks.map(readLastScreen)).toEqual([null, screen]);
});

test('a task is not made for an agent that no settings know, nor with a prompt that its file cannot hold', async () => {
  const { root, create } = makeRepository();
  await expect(create('odd', { agent: 'unheard-of' })).rejects.toThrow('unheard-of');
  await expect(create('long', { body: 'x'.repeat(1024 * 1024) })).rejects.toThrow();
  expect(await statusesIn(root)).toEqual([]);
});

test('a project in a subfolder keeps its own tasks, and its repository is still listed once', async () => {
  const { root, create, sh } = makeRepository();
  await create('top');
  sh('mkdir -p web/.agency');
  expect((await create('inner', {}, `${root}/web`)).home).toBe(`${root}/web`);
  expect(knownRepositories()).toHaveLength(1);
});

test('the tasks of a folder whose .git was deleted are still listed', async () => {
  const { root, create, sh } = makeRepository();
  const { file } = await create('done');
  writeFileSync(file, readFileSync(file, 'utf8').replace('status: draft', 'status: merged'));
  sh('rm -r .git');
  expect(await statusesIn(root)).toEqual(['done merged']);
});
