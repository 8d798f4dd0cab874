import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../../../testing/live.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { updateRecord } from '../lifecycle/record.ts';
import { gitFor } from '../lifecycle/task.ts';
import { ensureWorktree, settleWorktree } from './checkout.ts';
import { discardWorktree, emptyTrash } from './discard.ts';
import { afterSetup, copyIgnored, isSetUp } from './setup.ts';

const LOCK_AS_UNFINISHED = 'git worktree lock --reason initializing .';
const settle = (task) => settleWorktree(gitFor(task), task);

test('an interrupted checkout that has been edited since is kept, and unlocked', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', `${LOCK_AS_UNFINISHED}; echo mine >>file`);
  expect(await settle(task)).toHaveLength(1);
  expect(sh('tail -1 file', worktreeOf(task))).toBe('mine');
  expect(sh('git worktree list')).not.toContain('locked');
});

test('one that had written nothing goes, with its branch and a dead git’s lock', async ({ scene }) => {
  const { root, worked, sh } = makeRepository();
  const task = await worked('demo', 'rm file .gitignore');
  updateRecord(task, { making: { new_branch_at: sh('git rev-parse HEAD') } });
  sh('touch .git/refs/heads/agency/1-demo.lock');
  // A git that is at other work must not hold it up.
  scene.spawn('git', ['-C', root, 'hash-object', '--stdin', 'add', 'branch', 'reset']);
  expect(await settle(task)).toEqual([]);
  expect(existsSync(worktreeOf(task))).toBe(false);
  expect(sh('git branch --format="%(refname:short)"')).toBe('main');
});

test('files that git knows nothing of are never deleted to make a worktree', async () => {
  const { create, sh } = makeRepository();
  const task = await create('demo');
  const folder = worktreeOf(task);
  sh(`mkdir -p ${folder}; echo mine >${folder}/notes`);
  await expect(ensureWorktree(gitFor(task), task)).rejects.toThrow('not a git worktree');

  updateRecord(task, { making: { new_branch_at: null } });
  await settle(task);
  expect(sh(`cat ${folder}.unfinished-*/notes`)).toBe('mine');
});

test('discarding clears the task’s half-made registration, and no other task’s', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo');
  await worked('other');
  sh('rm .git/worktrees/*/gitdir');
  discardWorktree(task);
  expect(sh('ls .git/worktrees')).toBe('2-other');
});

test.runIf(process.geteuid() !== 0)('trash that will not go is named', async () => {
  const { worked, sh } = makeRepository();
  const task = await worked('demo', 'mkdir sealed; touch sealed/file; chmod 500 sealed');
  discardWorktree(task);
  const notes = await emptyTrash(task.home);
  sh('chmod -R u+w .agency');
  expect(notes).toEqual([expect.stringContaining('could not be deleted')]);
});

test('a copy never writes outside the worktree, or the worktree into itself', async () => {
  const { home, worked, sh } = makeRepository();
  sh(`mkdir ignored ${home}/outside; touch ignored/key`);
  const task = await worked('demo', `ln -s ${home}/outside ignored`);
  expect(await copyIgnored(gitFor(task), task, ['ignored/key', '.agency', '*.env'])).toHaveLength(3);
  expect(readdirSync(`${home}/outside`)).toEqual([]);
});

test('a task counts as set up only once its set-up has worked', async () => {
  const task = await makeRepository().worked('demo');
  const run = (setup) => {
    const [shell, ...args] = afterSetup(task, setup, ['echo', 'agent']);
    return execFileSync(shell, args, { encoding: 'utf8', stdio: 'pipe' });
  };
  expect(() => run('exit 3')).toThrow('exited with code 3');
  expect(isSetUp(task)).toBe(false);
  expect(run('true')).toBe('agent\n');
  expect(isSetUp(task)).toBe(true);
});
