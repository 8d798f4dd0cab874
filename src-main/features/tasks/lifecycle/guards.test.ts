import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, vi } from 'vitest';
import { isAlive, isLinux } from '../../../../e2e/support/scene.ts';
import { mergeIntoBase, removeAndArchive } from '../../../testing/lifecycle.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { markWorktree } from '../processes/agent-mark.ts';
import { listRemoved } from '../removed/listing.ts';
import { openRepository } from './known-projects.ts';
import { readLastScreen, writeLastScreen } from './record.ts';
import { restoreFromArchive } from './restore.ts';
import { listTasks } from './summary.ts';

const COMMIT = 'echo work >>file; git commit -qam Work';
const SCREEN = { rows: 24, cols: 80, text: 'bye', ansi: 'bye' };
const merge = (task, more) => mergeIntoBase(task, { squash: true, isRunning: false, ...more });
const restore = (root) => restoreFromArchive(openRepository(root), { slug: 'demo' });

async function startIn(scene, task) {
  const child = scene.spawn('sh', ['-c', 'echo; read line'], { AGENCY_WORKTREE_PATH: worktreeOf(task) });
  await child.nextLine();
  return child;
}

describe('a merge leaves the base alone', () => {
  test.runIf(isLinux)('while the agent, or what it started, still runs', async ({ scene }) => {
    const { worked, sh } = makeRepository();
    const task = await worked('demo', COMMIT);
    await expect(merge(task, { isRunning: true })).rejects.toThrow('agent is running');
    const first = await startIn(scene, task);
    await expect(merge(task)).rejects.toThrow(`PID ${first.pid}`);
    const second = await startIn(scene, task);
    await expect(merge(task)).rejects.toThrow(`PID ${second.pid}`);
    await markWorktree(task, first.pid);
    await expect(merge(task)).rejects.toThrow('agent is running');
    expect(sh('git log --format=%s')).toBe('Begin');
  });

  test('when git does not know who commits', async () => {
    const { home, worked, sh } = makeRepository();
    const task = await worked('demo', COMMIT);
    writeFileSync(`${home}/.gitconfig`, '[user]\nuseConfigOnly = true\n');
    vi.stubEnv('GIT_COMMITTER_EMAIL', undefined);
    await expect(merge(task)).rejects.toThrow('user.name');
    expect(sh('git log --format=%s')).toBe('Begin');
  });

  test('when the task has never started', async () => {
    const { create, sh } = makeRepository();
    await expect(merge(await create('demo'))).rejects.toThrow('not merged');
    expect(sh('git log --format=%s')).toBe('Begin');
  });
});

test('a task whose folder was deleted is merged from its branch', async () => {
  const { worked, sh } = makeRepository();
  await merge(await worked('demo', `${COMMIT}; rm -r "$PWD"`));
  expect(sh('tail -1 file')).toBe('work');
});

describe('a removal', () => {
  test.runIf(isLinux)(
    'is refused while a process of the task lives, and by force only names it',
    async ({ scene }) => {
      const task = await makeRepository().worked('demo');
      const left = await startIn(scene, task);
      await expect(removeAndArchive(task, {})).rejects.toThrow(`PID ${left.pid}`);
      expect(existsSync(worktreeOf(task))).toBe(true);

      const { notes } = await removeAndArchive(task, { force: true });
      expect(notes.join()).toContain(`PID ${left.pid}`);
      expect(await isAlive(left.pid)).toBe(true);
    },
  );

  test('by force stops the agent first, and keeps a task whose file has gone', async () => {
    const { root, worked, find } = makeRepository();
    const task = await worked('demo', COMMIT);
    rmSync(task.file);
    const stopAgent = vi.fn(async () => expect(existsSync(worktreeOf(task))).toBe(true));
    await removeAndArchive(task, { force: true, stopAgent });
    expect(stopAgent).toHaveBeenCalledOnce();
    await restore(root);
    expect(readFileSync(`${worktreeOf(find('demo'))}/file`, 'utf8')).toContain('work');
  });

  test('keeps a branch that another checkout is on', async () => {
    const { worked, sh } = makeRepository();
    const task = await worked('demo', 'git switch -q --detach');
    sh('git switch -q agency/1-demo');
    expect((await removeAndArchive(task, { force: true })).notes.join()).toContain('agency/1-demo was kept');
    expect(sh('git log -1 --format=%s agency/1-demo')).toBe('Begin');
  });

  test('that fails half-way puts everything back', async () => {
    const { worked, sh, find } = makeRepository();
    const task = await worked('demo', 'echo secret >ignored');
    writeLastScreen(task, SCREEN);
    sh('touch .git/refs/heads/agency/1-demo.lock');
    await expect(removeAndArchive(task, {})).rejects.toThrow('lock');
    expect(sh('cat ignored; git status --porcelain', worktreeOf(find('demo')))).toBe('secret');
    expect(readLastScreen(task)).toEqual(SCREEN);
  });

  test('refuses a folder that has stopped being a worktree', async () => {
    const { worked, sh } = makeRepository();
    const task = await worked('demo', 'git switch -q --detach; rm .git');
    sh('git worktree prune; git branch -qD agency/1-demo');
    await expect(removeAndArchive(task, {})).rejects.toThrow('not a git worktree');
    expect(existsSync(`${worktreeOf(task)}/file`)).toBe(true);
  });

  test('keeps a copied folder only when it was changed', async () => {
    const { root, worked, sh } = makeRepository();
    const COPY = 'cp -R ../../../ignored .';
    sh('mkdir ignored; echo key >ignored/key; ln -s key ignored/link');
    const same = await worked('same', COPY);
    const relinked = await worked('relinked', `${COPY}; ln -sf other ignored/link`);
    const extended = await worked('extended', `${COPY}; echo mine >ignored/new`);
    writeFileSync(`${root}/.agency/config.toml`, '[worktree]\ncopy = ["ignored"]');
    for (const task of [same, relinked, extended]) await removeAndArchive(task, {});
    const kept = listRemoved(openRepository(root)).map(({ slug, file_count: count }) => [slug, count > 0]);
    expect(kept).toEqual([
      ['extended', true],
      ['relinked', true],
      ['same', false],
    ]);
  });
});

test('a restore never takes over the file of another task', async () => {
  const { root, create } = makeRepository();
  const task = await create('demo');
  const another = readFileSync(task.file, 'utf8').replace(/(?<=created_at: ["']?)\d{4}/, '2001');
  await removeAndArchive(task, {});
  writeFileSync(task.file, another);
  await expect(restore(root)).rejects.toThrow('another task');
  expect(readFileSync(task.file, 'utf8')).toBe(another);

  rmSync(task.file);
  expect(await restore(root)).toMatchObject({ slug: 'demo', status: 'draft' });
});

test('a removal by force that fails half-way can be asked for again', async () => {
  const { worked, sh, find } = makeRepository();
  const task = await worked('demo', COMMIT);
  sh('touch .git/refs/heads/agency/1-demo.lock');
  await expect(removeAndArchive(task, { force: true })).rejects.toThrow('lock');
  sh('rm .git/refs/heads/agency/1-demo.lock');
  await removeAndArchive(find('demo'), { force: true });
  expect(existsSync(task.file)).toBe(false);
});

test('a task stays merged when its base branch is deleted, and a damaged record hides nothing', async () => {
  const { root, worked, sh } = makeRepository();
  await merge(await worked('demo', COMMIT));
  sh('git branch -m main trunk; for record in .git/agency/*.json; do echo { >"$record"; done');
  expect((await listTasks(openRepository(root))).tasks).toMatchObject([{ status: 'merged' }]);
});

test('a merge keeps the line endings of the task’s file', async () => {
  const { worked, find } = makeRepository();
  const { file } = await worked('demo', COMMIT);
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('\n', '\r\n'));
  await merge(find('demo'));
  expect(readFileSync(file, 'utf8')).toContain('status: merged\r\n');
  expect(readFileSync(file, 'utf8')).not.toMatch(/[^\r]\n/);
});
