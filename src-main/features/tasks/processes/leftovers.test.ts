import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isAlive, isLinux } from '../../../../e2e/support/scene.ts';
import { stateFile } from '../../../system/paths.ts';
import { leftoversOf, mergeIntoBase, removeAndArchive } from '../../../testing/lifecycle.ts';
import { liveTest } from '../../../testing/live.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { TERMINALS } from '../../handovers.ts';
import { leftoverService } from '../../leftovers/for-tasks.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { updateRecord } from '../lifecycle/record.ts';
import { markedAgent, markWorktree, refuseIfAgentElsewhere, unmarkWorktree } from './agent-mark.ts';
import { leftoverFacts } from './leftovers.ts';
import { awaitGit } from './running-git.ts';

const COMMIT = 'echo work >>file; git commit -qam Work';
const test = liveTest.runIf(isLinux);

/** A program with the mark of this worktree in its environment, which ends when its stdin does. */
async function startIn(scene, worktree, before = '') {
  const child = scene.spawn('sh', ['-c', `${before}echo; read line`], { AGENCY_WORKTREE_PATH: worktree });
  await child.nextLine();
  return child;
}

const pidsOf = (processes) => processes.map(({ pid }) => pid);

test('what a task has left is found, but not another task’s, nor the caller', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  const left = await startIn(scene, worktreeOf(task));
  const caller = await startIn(scene, worktreeOf(task));
  await startIn(scene, `${worktreeOf(task)}-other`);
  expect(pidsOf(await leftoversOf(task, { callerPid: caller.pid }).find())).toEqual([left.pid]);
});

test('one that outlasts its agent is named, and gets no signal', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  const left = await startIn(scene, worktreeOf(task));
  expect(pidsOf(await leftoversOf(task).settle())).toEqual([left.pid]);
  expect(await isAlive(left.pid)).toBe(true);

  const waiting = leftoversOf(task).settle();
  left.stdin.end();
  expect(await waiting).toEqual([]);
});

test('asked to end them, it leaves what is protected, and needs force for one that ignores SIGTERM', async ({
  scene,
}) => {
  const task = await makeRepository().worked('feat');
  const polite = await startIn(scene, worktreeOf(task));
  const stubborn = await startIn(scene, worktreeOf(task), 'trap "" TERM; ');
  const guarded = await startIn(scene, worktreeOf(task), 'mkdir db; cd db; ');
  writeFileSync(process.env.HONK_CONFIG, `safety.protect = ["${scene.home}/db"]`);

  const ending = leftoversOf(task, { ends: true });
  expect(pidsOf(await ending.staying())).toEqual([guarded.pid]);
  expect(pidsOf(await ending.tidy()).toSorted()).toEqual([stubborn.pid, guarded.pid].toSorted());
  expect(await isAlive(polite.pid)).toBe(false);
  expect(ending.notes).toEqual([
    expect.stringMatching(/^Ended 1 leftover, which freed .*; 1 leftover is still running/),
  ]);

  const left = await leftoversOf(task, { ends: true, force: true }).tidy();
  expect(left).toMatchObject([{ pid: guarded.pid, obstacle: expect.stringContaining('safety.protect') }]);
});

test('with no audit trail, none is ended, and each says why', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  const left = await startIn(scene, worktreeOf(task), `: ${'long '.repeat(20)}; `);
  mkdirSync(stateFile('audit'), { recursive: true });
  const { leftovers } = leftoverFacts(await leftoversOf(task, { ends: true }).tidy());
  expect(leftovers).toMatchObject([
    {
      pid: left.pid,
      command: expect.stringMatching(/^sh -c : long.*…$/),
      obstacle: expect.stringContaining('audit trail'),
    },
  ]);
});

test('a merge ends them only when nothing else is in its way', async ({ scene }) => {
  const task = await makeRepository().worked('feat', COMMIT);
  const left = await startIn(scene, worktreeOf(task));
  const merge = (wish) => mergeIntoBase(task, { isRunning: false, ...wish });
  await expect(merge()).rejects.toThrow(`PID ${left.pid} (sh -c echo; read line). End it with --leftovers`);

  writeFileSync(`${worktreeOf(task)}/unsaved`, '');
  await expect(merge({ ends: true })).rejects.toThrow('unsaved');
  expect(await isAlive(left.pid)).toBe(true);

  rmSync(`${worktreeOf(task)}/unsaved`);
  expect(await merge({ ends: true })).toEqual([expect.stringContaining('Ended 1 leftover')]);
  expect(await isAlive(left.pid)).toBe(false);
});

test('a merge that has moved on, or that git could not commit, ends none', async ({ scene }) => {
  const { home, worked } = makeRepository();
  const task = await worked('feat', COMMIT);
  const left = await startIn(scene, worktreeOf(task));
  const merge = (more) => mergeIntoBase(task, { isRunning: false, ends: true, ...more });
  await expect(merge({ tip: 'another' })).rejects.toMatchObject({
    data: { facts: { obstacle: { kind: 'tipChanged' } } },
  });

  writeFileSync(`${home}/.gitconfig`, '[user]\nuseConfigOnly = true\n');
  vi.stubEnv('GIT_COMMITTER_EMAIL', undefined);
  await expect(merge({ squash: true })).rejects.toThrow('user.name');
  expect(await isAlive(left.pid)).toBe(true);
});

test('one that survives holds up the merge, with the way to force it', async ({ scene }) => {
  const { sh, worked } = makeRepository();
  const task = await worked('feat', COMMIT);
  sh('git commit -q --allow-empty -m Later');
  await startIn(scene, worktreeOf(task), 'trap "" TERM; ');
  const merging = mergeIntoBase(task, { isRunning: false, ends: true });
  await expect(merging).rejects.toThrow('honk agency stop 1-feat --leftovers --force');
  expect(sh('git log -1 --format=%s')).toBe('Later');
});

test('a forced removal offers no command for one that is protected', async ({ scene }) => {
  const task = await makeRepository().worked('feat');
  await startIn(scene, worktreeOf(task));
  writeFileSync(process.env.HONK_CONFIG, 'safety.protect = ["sh"]');
  const { notes } = await removeAndArchive(task, { force: true, ends: true });
  expect(notes).toEqual([
    expect.stringMatching(
      /which Honk leaves since it matches "sh" in your Never end setting \(safety.protect\)\.$/,
    ),
  ]);
});

test('a removal ends them only when nothing else is in its way, and a forced one names what it leaves', async ({
  scene,
}) => {
  const repository = makeRepository();
  const remove = (task, wish = {}) => removeAndArchive(task, wish);
  const task = await repository.worked('feat', COMMIT);
  const left = await startIn(scene, worktreeOf(task));
  await expect(remove(task)).rejects.toThrow('Use --leftovers to end what it has left running, or --force');
  await expect(remove(task, { ends: true })).rejects.toThrow('not merged');
  expect(await isAlive(left.pid)).toBe(true);
  repository.sh(`git merge -q ${branchOf(task)}`);
  expect((await remove(task, { ends: true })).notes).toEqual([expect.stringContaining('Ended 1 leftover')]);

  const other = await repository.worked('other');
  const stays = await startIn(scene, worktreeOf(other));
  const { notes } = await remove(other, { force: true });
  expect(notes).toEqual([expect.stringContaining(`honk watchdog leftovers clean --pid ${stays.pid}`)]);
  expect(await isAlive(stays.pid)).toBe(true);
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
  expect(pidsOf(await leftoversOf(task).find())).toEqual([left.pid]);
});

test('a person’s own command counts toward its task, is never ended, and holds up only a removal', async ({
  scene,
}) => {
  const { worked } = makeRepository();
  const [task, other] = [await worked('feat', COMMIT), await worked('other')];
  const marks = JSON.stringify({ AGENCY_WORKTREE_PATH: worktreeOf(task), AGENCY_VISITOR: '1' });
  const exec = `require('child_process').spawn('sh', ['-c', 'sh -c "echo; read line"; :'], { stdio: 'inherit', env: { ...process.env, ...${marks} } })`;
  writeFileSync(`${scene.home}/honk.js`, exec);
  await scene.spawn(process.execPath, [`${scene.home}/honk.js`]).nextLine();
  await startIn(scene, worktreeOf(task));

  const usage = await leftoverService(TERMINALS).usage();
  expect(usage[worktreeOf(task)]).toMatchObject({ leftovers: 1, ports: [] });
  expect(await leftoversOf(other).find()).toEqual([]);
  await mergeIntoBase(task, { ends: true });
  expect(await leftoversOf(task).find()).toMatchObject([{ state: 'visit' }]);
  await expect(removeAndArchive(task, { ends: true })).rejects.toThrow('you started it yourself');
});
