import { expect } from 'vitest';
import { isAlive, isLinux } from '../../../../e2e/support/scene.ts';
import { liveTest } from '../../../testing/live.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { updateRecord } from '../lifecycle/record.ts';
import { markedAgent, markWorktree, refuseIfAgentElsewhere, unmarkWorktree } from './agent-mark.ts';
import { awaitLeftovers, findLeftovers, refuseIfLeftovers } from './leftovers.ts';
import { awaitGit } from './running-git.ts';

const test = liveTest.runIf(isLinux);

/** A program with the mark of this worktree in its environment, which ends when its stdin does. */
async function startIn(scene, worktree) {
  const child = scene.spawn('sh', ['-c', 'echo; read line'], { AGENCY_WORKTREE_PATH: worktree });
  await child.nextLine();
  return child;
}

const pidsOf = (processes) => processes.map(({ pid }) => pid);

test('what a task has left is found, but not another task’s, nor the caller', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  const left = await startIn(scene, worktreeOf(task));
  const caller = await startIn(scene, worktreeOf(task));
  await startIn(scene, `${worktreeOf(task)}-other`);
  expect(pidsOf(await findLeftovers(task, caller.pid))).toEqual([left.pid]);
});

test('a stop is refused while one lives, and it gets no signal', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  const left = await startIn(scene, worktreeOf(task));
  await expect(refuseIfLeftovers(task)).rejects.toThrow();
  expect(await isAlive(left.pid)).toBe(true);

  const waiting = awaitLeftovers(task);
  left.stdin.end();
  expect(await waiting).toEqual([]);
  await refuseIfLeftovers(task);
});

test('a marked agent holds its worktree only for as long as it lives', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  const agent = await startIn(scene, worktreeOf(task));
  await markWorktree(task, agent.pid);
  expect(await markedAgent(task)).toBe(agent.pid);
  await expect(refuseIfAgentElsewhere(task)).rejects.toThrow();
  unmarkWorktree(task);
  expect(await markedAgent(task)).toBeNull();

  await markWorktree(task, agent.pid);
  agent.stdin.end();
  await agent.exited;
  await refuseIfAgentElsewhere(task);
});

test('a repair waits for a git that is at work, and gives up on one that stays', async ({ scene }) => {
  const git = scene.spawn('git', ['hash-object', '--stdin']);
  const isThatGit = ({ pid }) => pid === git.pid;
  await expect(awaitGit(isThatGit)).rejects.toThrow();

  const waiting = awaitGit(isThatGit);
  git.stdin.end();
  await waiting;
  expect(await isAlive(git.pid)).toBe(false);
});

test('after a move, a process that names the old place is still the task’s', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  const worktree = `${scene.home}/before-the-move`;
  updateRecord(task, { run: { id: 'run', worktree, status: 'stopped', exit_code: null, attention: null } });
  const left = await startIn(scene, worktree);
  expect(pidsOf(await findLeftovers(task))).toEqual([left.pid]);
});
