import { readFileSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { pretendLimit } from '../support/limit.ts';
import { serveOnLoopback } from '../support/loopback.ts';
import { isAlive } from '../support/scene.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

const logOf = (scene) => readFileSync(`${scene.state}/pty-daemon.log`, 'utf8');

test('broken settings keep the webhook and metrics, also after a restart, and say what is off', async ({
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
    /settings file is broken; auto-kill and auto-release are off\n.*protekt.*keep their last good settings/;
  await expect.poll(texts).toEqual([expect.stringMatching(said)]);
  await scene.pty('daemon', '--stop');
  const agent = await scene.abandoned('gemini', { masters: 20 });
  expect((await scene.startDaemon(...flags)).facts).toMatchObject({
    auto_kill_threshold: 0,
    warnings: [expect.stringContaining('protekt')],
  });
  await scene.scans(2);
  expect(texts().slice(1)).toEqual([expect.stringContaining('gemini is holding 20')]);
  expect(await (await fetch(`${metrics.url}/metrics`)).text()).toContain('honk_suspected_leaks 1');
  expect(await isAlive(agent.pid)).toBe(true);

  scene.settings(good);
  expect(await agent.exited).toEqual([null, 'SIGTERM']);
});

test('a restart repeats no alert, and a deleted history comes back with the pause in it', async ({
  scene,
}) => {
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
  await expect.poll(() => logOf(scene)).toContain('The terminal pool is full');
  expect((await scene.honk(['doctor'])).stdout).toContain('4095 of 4096 terminals in use, 0 free');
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
