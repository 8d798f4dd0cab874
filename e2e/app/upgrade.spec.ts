import { readFileSync } from 'node:fs';
import { APP_SCRIPT, ELECTRON, expect, launchApp, needsLinuxDesktop, test } from '../support/app.ts';
import { installCopy } from '../support/installation.ts';
import { removeLiveFolder } from '../support/remove.ts';
import { until } from '../support/until.ts';

test('the app works on with its files gone, and restarts into new ones for its next window', async ({
  scene,
  repo,
  desktop,
}) => {
  needsLinuxDesktop();
  await repo.run('feat');
  const copy = installCopy(scene);
  const { app, page, errors } = await launchApp(scene, { args: [copy.appScript] });
  const status = async () => (await scene.pty('daemon', '--status')).facts;
  await expect(page.getByRole('heading', { level: 1 })).toContainText('No leak');
  const { pid } = await status();
  copy.remove();

  await page.getByRole('button', { name: 'Tasks' }).click();
  await page.getByRole('region', { name: 'Tasks' }).getByRole('button', { name: /feat/ }).click();
  await expect(page.locator('.xterm-rows')).toContainText('$');
  const edit = { table: 'pty', key: 'threshold', from: 4, to: 6 };
  expect(await page.evaluate((each) => window.honk.request('saveSettings', [each]), edit)).toEqual({
    value: [],
  });
  expect(errors).toEqual([]);

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].destroy());
  await scene.honk(['app']);
  await expect
    .poll(desktop.notifications)
    .toContainEqual(expect.objectContaining({ title: 'Honk cannot open its window' }));
  expect((await status()).pid).toBe(pid);

  copy.install();
  await scene.honk(['app']);
  const restarted = await until(async () => {
    const facts = await status();
    return facts.pid && facts.pid !== pid && facts;
  });
  await scene.adopt(restarted.pid);
  expect(restarted).toMatchObject({ monitor: 'app', outdated: false });
  // With this flag set, neither pkexec nor an agent's sudo would work.
  expect(readFileSync(`/proc/${restarted.pid}/status`, 'utf8')).toMatch(/NoNewPrivs:\s0/);
  await desktop.run({ reject: true })`xdotool search --sync --onlyvisible --name ^Honk$`;
  expect(await repo.statusOf('feat')).toMatch(/running|idle/);
});

test('with the state folder deleted, the app stays the only one in charge', async ({ scene }) => {
  const { pid: daemonPid } = (await scene.startDaemon()).facts;
  await launchApp(scene);
  const status = async () => (await scene.pty('daemon', '--status')).facts;
  const { pid } = await status();
  await removeLiveFolder(scene.state);
  await expect
    .poll(status)
    .toMatchObject({ monitor: 'app', pid, daemon: 'standing_by', daemon_pid: daemonPid });

  const second = scene.spawn(ELECTRON, ['--no-sandbox', APP_SCRIPT], {}, 'ignore');
  expect(await second.exited).toEqual([0, null]);
  expect((await status()).pid).toBe(pid);
});
