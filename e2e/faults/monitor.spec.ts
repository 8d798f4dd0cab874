import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { pretendLimit } from '../support/limit.ts';
import { serveOnLoopback } from '../support/loopback.ts';
import { isAlive } from '../support/scene.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

const logOf = (scene) => readFileSync(`${scene.state}/pty-daemon.log`, 'utf8');

test('broken settings keep the webhook and metrics, also after a restart, and say what is suspended', async ({
  scene,
}) => {
  const hook = await serveOnLoopback(scene, (response) => response.end());
  const metrics = await serveOnLoopback(scene, () => {});
  metrics.close();
  const good = `[integrations]\nwebhook_url = "${hook.url}"\nmetrics_port = ${metrics.port}\n`;
  const flags = ['--scan-interval', 1, '--auto-kill-threshold', 5];
  const texts = () => hook.bodies.map(({ text }) => text);
  scene.settings(good);
  await scene.startDaemon(...flags);

  scene.settings(`${good}[safety]\nprotekt = []`);
  const said =
    /settings file is broken, so Honk frees and ends nothing\n.*protekt.*keep their last good settings/;
  await expect.poll(texts).toEqual([expect.stringMatching(said)]);
  await scene.pty('daemon', '--stop');
  const agent = await scene.abandoned('gemini', { masters: 20 });
  expect((await scene.startDaemon(...flags)).facts).toMatchObject({
    is_suspended: true,
    warnings: [expect.stringContaining('protekt')],
  });
  await scene.scans(2);
  expect(texts().slice(1)).toEqual([expect.stringContaining('gemini is holding 20')]);
  expect(await (await fetch(`${metrics.url}/metrics`)).text()).toContain('honk_suspected_leaks 1');
  expect(await isAlive(agent.pid)).toBe(true);

  scene.settings(good);
  expect(await agent.exited).toEqual([null, 'SIGTERM']);
});

test('a restart repeats no alert, and a pause outlives a deleted history', async ({ scene }) => {
  await scene.holder('gemini', { masters: 9 });
  process.kill((await scene.startDaemon()).facts.pid, 'SIGKILL');
  await expect.poll(async () => (await scene.pty('daemon', '--status')).facts.running).toBe(false);
  await scene.holder('claude', { masters: 9 });
  await scene.startDaemon('--scan-interval', 1);
  await scene.honk(['watchdog', 'pause']);
  rmSync(`${scene.state}/history.db`);
  await scene.scans(2);
  await scene.pty('daemon', '--stop');

  expect((await scene.startDaemon()).facts).toMatchObject({ paused_until: expect.any(String), warnings: [] });
  await scene.honk(['watchdog', 'resume']);
  await scene.pty('daemon', '--stop');
  expect(logOf(scene).match(/(?<=Z )\w+ is holding/g)).toEqual(['gemini is holding', 'claude is holding']);
});

test('one below kernel.pty.max the pool is full, even with the critical level at 100', async ({ scene }) => {
  needsPrivatePool();
  const limit = await pretendLimit(scene, 4095);
  scene.cli = [limit.wrap(process.execPath), scene.cli[1]];
  scene.settings('[alerts]\npool_warning_percent = 100\npool_critical_percent = 100');
  await scene.startDaemon();
  expect(scene.cache()).toMatchObject({ pool: { used: 4095, max: 4096 }, pool_level: 'full' });
  await expect.poll(() => logOf(scene)).toContain('No new terminal can open');
  expect((await scene.honk(['doctor'])).stdout).toContain('4095 of 4096 terminals taken, 0 free');
});

test('scans that keep failing raise one alert', async ({ scene }) => {
  needsPrivatePool();
  const { pid } = (await scene.startDaemon('--scan-interval', 1)).facts;
  await execa('prlimit', [`--pid=${pid}`, '--nofile=3:']);
  await expect.poll(() => logOf(scene)).toMatch(/Honk cannot scan.*EMFILE/);
  await execa('prlimit', [`--pid=${pid}`, '--nofile=1024:']);
  await scene.scans(1);
  expect(logOf(scene).match(/Z (Honk cannot scan|The settings file)/g)).toHaveLength(1);
});

test('a snoozed process that outgrows its group stays snoozed, whatever becomes of the history', async ({
  scene,
}) => {
  scene.settings('[pty]\nscan_interval_secs = 1\nauto_kill_threshold = 10');
  const members = [];
  for (let count = 0; count < 4; count++) members.push(await scene.abandoned('claude', { masters: 3 }));
  const [named] = members;
  const snooze = (...flags) => scene.honk(['watchdog', 'snooze', '--pid', `${named.pid}`, ...flags]);
  expect((await snooze()).stdout).toContain('and 3 more like it');
  writeFileSync(`${scene.state}/history.db`, 'not a database'.repeat(20));
  await named.more({ masters: 20 });

  const { facts } = await scene.startDaemon();
  expect(facts.snoozed.map(({ pid }) => pid)).toContain(named.pid);
  await scene.scans(3);
  expect(scene.cache().suspected_leaks[0]).toMatchObject({ pid: named.pid, action: 'clean' });
  expect(scene.audit()).toEqual([]);
  await snooze('--undo');
  await named.exited;
  // Two are too few for a finding.
  members[3].kill();
  await members[3].exited;
  const { stdout } = await scene.honk(['watchdog', 'snooze', '--pid', `${members[1].pid}`, '--undo']);
  expect(stdout).toBe(`PID ${members[1].pid} is no longer snoozed.`);
});

test('auto-kill by flag stops when the file that protected something vanishes', async ({ scene }) => {
  scene.settings('[safety]\nprotect = ["gemini"]');
  const agent = await scene.abandoned('gemini', { masters: 20 });
  await scene.startDaemon('--scan-interval', 1, '--auto-kill-threshold', 5);
  rmSync(scene.config);
  await scene.scans(3);
  expect([scene.audit(), scene.cache().warnings]).toEqual([
    [],
    [expect.stringContaining('missing or empty')],
  ]);
  scene.settings('# Nothing is protected.');
  await agent.exited;
});
