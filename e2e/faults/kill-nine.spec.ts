import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { execa } from 'execa';
import Database from 'libsql';
import { callRpc } from '../../src-main/system/rpc-client.ts';
import { KILLS, randomMoments } from '../support/chance.ts';
import { isAlive } from '../support/scene.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(needsPrivatePool);
test.describe.configure({ timeout: 600_000 });

async function killNine(pid) {
  process.kill(pid, 'SIGKILL');
  await until(async () => !(await isAlive(pid)));
}

test(`the daemon, ${KILLS} times: no torn cache or history, and no signal without its entry`, async ({
  scene,
}) => {
  const leakers = [];
  const lock = `${scene.state}/watchdog-pty.log.lock`;
  const isHeld = () => statSync(lock, { throwIfNoEntry: false })?.mtimeMs > 0;
  for (const moment of randomMoments(KILLS, 120)) {
    leakers.push(await scene.abandoned('gemini', { masters: 6 }));
    const { pid } = (await scene.pty('daemon', '--start', '--auto-kill-threshold', 1)).facts;
    // Back-to-back scans, so that the kill lands in a write or an ending.
    const busy = until(() =>
      callRpc(`${scene.state}/daemon.sock`, 'rescan').then(
        () => false,
        () => true,
      ),
    );
    // Nothing is ended in a monitor's first second, so the moments count from its first remedy.
    await until(() => isHeld() || leakers.at(-1).signalCode);
    await moment();
    await killNine(pid);
    await busy;
    // It would go stale by itself in ten seconds.
    if (existsSync(lock)) utimesSync(lock, 0, 0);
    expect(scene.cache().version).toBe(1);
  }
  const signalled = leakers.filter(({ signalCode }) => signalCode).map(({ pid }) => pid);
  expect(signalled.length).toBeGreaterThan(KILLS / 5);
  expect(
    scene
      .audit()
      .filter(({ event }) => event === 'intent')
      .map(({ pid }) => pid),
  ).toEqual(expect.arrayContaining(signalled));

  await scene.abandoned('gemini', { masters: 6 });
  expect((await scene.pty('clean')).exitCode).toBe(0);
  await scene.startDaemon();
  await scene.pty('daemon', '--stop');
  expect(new Database(`${scene.state}/history.db`).prepare('PRAGMA integrity_check').raw().get()).toEqual([
    'ok',
  ]);
  expect(readdirSync(scene.state).sort()).toEqual([
    'clock.json',
    'history.db',
    'pty-cache.json',
    'pty-daemon.log',
    'watchdog-pty.log',
  ]);
});

test(`the session host, ${KILLS} times: no lost task, stray agent or leaked PTY`, async ({ repo }) => {
  const acknowledged = [];
  let count = 0;
  async function create() {
    const slug = `t${count++}`;
    await repo.call('task.new', { slug, title: 't', base_branch: 'main', agent: 'fake' });
    acknowledged.push(slug);
  }
  for (const moment of randomMoments(KILLS, 250)) {
    await repo.agency(['daemon', 'start'], { reject: true });
    const host = await repo.hostPid();
    // Before the clock starts, so that every round has a task to lose, however slow the machine.
    await create();
    const busy = until(async () => {
      await repo.call('task.start', { task: { slug: acknowledged.at(-1) } });
      await create();
    }).catch(() => {});
    await moment();
    await killNine(host);
    await busy;
  }
  await expect.poll(() => readdirSync('/dev/pts')).toEqual(['ptmx']);
  await expect
    .poll(async () => (await execa('ps', ['-e', '-o', 'comm='])).stdout)
    .not.toMatch(/^(sh|git|honk-sessions)$/m);
  const { tasks, problems } = JSON.parse((await repo.agency(['status', '--json'])).stdout).facts;
  expect(problems).toEqual([]);
  for (const slug of acknowledged) {
    expect((await repo.call('task.start', { task: { slug } })).status).toBe('running');
    await repo.call('task.stop', { task: { slug } });
  }
  expect(tasks.filter(({ status }) => !['draft', 'stopped'].includes(status))).toEqual([]);
});
