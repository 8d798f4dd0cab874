import { readFileSync, writeFileSync } from 'node:fs';
import { isAlive } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

const agentIn = (worktree) => Number(readFileSync(`${worktree}.agent`, 'utf8').split(' ')[0]);

async function listed(repo, field) {
  const { tasks } = JSON.parse((await repo.agency(['status', '--json'])).stdout).facts;
  return tasks.map((task) => task[field]);
}

async function killHost(repo, signal = 'SIGKILL') {
  const host = await repo.hostPid();
  process.kill(host, signal);
  await until(async () => !(await isAlive(host)));
}

for (const [how, goDown] of Object.entries({
  'kill -9': (repo) => killHost(repo),
  'daemon stop': (repo) => repo.agency(['daemon', 'stop']),
  'a shutdown that reaches the host first': (repo) => killHost(repo, 'SIGTERM'),
  async 'a shutdown that reaches the agent first'(repo, agent) {
    process.kill(agent, 'SIGHUP');
    await repo.becomes('busy', 'failed');
    await killHost(repo, 'SIGHUP');
  },
})) {
  test(`after ${how}, recover resumes what was running and nothing else`, async ({ scene, repo }) => {
    repo.configure('idle_timeout_secs = 2');
    await repo.run('ended');
    await repo.agency(['send', 'ended', 'exit 3', '--wait']);
    await repo.run('rested');
    await repo.agency(['stop', 'rested']);
    const agent = agentIn(await repo.run('busy'));
    await repo.becomes('busy', 'idle');
    await goDown(repo, agent);

    expect(await repo.agency(['recover'], { cwd: scene.home })).toMatchObject({
      exitCode: 0,
      stdout: `3 busy Running in ${repo.root}`,
    });
    await repo.agency(['stop', 'busy']);
    expect(await listed(repo, 'status')).toEqual(['failed', 'stopped', 'stopped']);
    expect((await repo.agency(['recover'])).stdout).toBe('no task was interrupted');
  });
}

test('a task that cannot start is named and stays marked, and the others resume', async ({ scene, repo }) => {
  repo.configure('[agents.own]\ncommand = ["sh"]');
  await repo.run('broken', 'own');
  await repo.run('sound');
  await repo.agency(['daemon', 'stop']);
  repo.configure('[agents.own]\ncommand = ["no-such-program"]');
  const { exitCode, stdout } = await repo.agency(['recover', '--json']);
  expect([exitCode, JSON.parse(stdout).facts]).toMatchObject([
    1,
    {
      resumed: [{ slug: 'sound' }],
      failed: [{ slug: 'broken', reason: expect.stringContaining('not found') }],
    },
  ]);
  expect(await listed(repo, 'interrupted')).toEqual([true, false]);
  expect((await scene.honk(['status'])).stdout).toContain('1 task can be resumed');
});

test('a stop, a removal or leaving them stopped each takes the mark away', async ({ repo }) => {
  for (const slug of ['stopped', 'restored', 'left']) await repo.run(slug);
  await killHost(repo);
  await expect.poll(() => listed(repo, 'interrupted')).toEqual([true, true, true]);
  await repo.agency(['stop', 'stopped']);
  for (const command of ['rm', 'restore']) await repo.agency([command, 'restored'], { reject: true });
  expect(await listed(repo, 'interrupted')).toEqual([false, false, true]);
  await repo.call('host.leave_stopped');
  expect(await listed(repo, 'interrupted')).toEqual([false, false, false]);
});

test('a task that is reviewed or merged starts only with --again', async ({ repo }) => {
  const folder = await repo.run('demo');
  await repo.agency(['stop', 'demo']);
  const file = `${repo.root}/.agency/tasks/1-demo.md`;
  const startsOnlyAgain = async (status) => {
    expect((await repo.agency(['start', 'demo'])).stderr).toContain(
      `invalid transition: ${status} -> Running`,
    );
    expect((await repo.agency(['start', 'demo', '--again'])).stdout).toBe('1 demo Running');
    await repo.agency(['stop', 'demo']);
    expect(await repo.statusOf('demo')).toBe('stopped');
  };
  writeFileSync(file, readFileSync(file, 'utf8').replace('status: stopped', 'status: reviewed'));
  await startsOnlyAgain('Reviewed');

  writeFileSync(`${folder}/work`, 'work');
  await repo.git(folder, 'add', 'work');
  await repo.git(folder, 'commit', '-m', 'Work');
  await repo.agency(['merge', 'demo'], { reject: true });
  await startsOnlyAgain('Merged');
});
