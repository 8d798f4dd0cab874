import { existsSync, readFileSync } from 'node:fs';
import { chooseFromMenu, expect, launchApp, needsLinuxDesktop, test, visit } from '../support/app.ts';
import { isAlive } from '../support/scene.ts';

test('the daemon stands by while the app runs, and resumes however the app ends', async ({ scene }) => {
  const { pid, flags_not_in_force: idleFlags } = (await scene.startDaemon('--scan-interval', 20)).facts;
  expect(idleFlags).toEqual([]);
  const status = async () => (await scene.pty('daemon', '--status')).facts;
  const pidFile = () =>
    existsSync(`${scene.state}/pty-daemon.pid`) &&
    Number(readFileSync(`${scene.state}/pty-daemon.pid`, 'utf8'));
  for (const end of [(app) => app.close(), (_, appPid) => process.kill(appPid, 'SIGKILL')]) {
    const { app } = await launchApp(scene);
    const during = await status();
    expect(during).toMatchObject({ monitor: 'app', daemon: 'standing_by', daemon_pid: pid, pid: pidFile() });
    expect(during).toMatchObject({ scan_interval: 30, flags_not_in_force: ['--scan-interval', '20'] });
    await end(app, during.pid);
    await expect.poll(status).toMatchObject({ monitor: 'daemon', pid });
    await expect.poll(pidFile).toBe(pid);
  }
  await launchApp(scene);
  const { stdout } = await scene.honk(['watchdog', 'pty', 'daemon', '--start']);
  expect(stdout).toContain('flags (--scan-interval 20) are not in force');
  expect((await scene.pty('daemon', '--stop')).facts).toMatchObject({ monitor: 'app', daemon: 'stopped' });
});

test('a snooze holds off auto-kill; afterwards the kill is announced, listed and marked', async ({
  scene,
  desktop,
}) => {
  scene.settings('[pty]\nscan_interval_secs = 1');
  const agent = await scene.abandoned('gemini', { masters: 20 });
  const { page } = await launchApp(scene);
  await chooseFromMenu(page, 'Snooze for an hour');
  await expect(page.getByText('snoozed until')).toBeVisible();
  scene.settings('[pty]\nscan_interval_secs = 1\nauto_kill_threshold = 5');
  await scene.scans(3);
  await expect(
    page.getByText('Honk will end this by itself once the pause or snooze is over.'),
  ).toBeVisible();
  expect(await isAlive(agent.pid)).toBe(true);

  await chooseFromMenu(page, 'End the snooze');
  await agent.exited;
  await visit(page, 'Terminals');
  await page.getByRole('button', { name: '7 days' }).click();
  await expect(page.getByRole('region', { name: 'Usage chart' })).toContainText('gemini ended');
  if (desktop) {
    await expect.poll(() => desktop.notifications().at(-1).body).toMatch(/gemini .* holds 20 terminals/);
  }
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Honk, by itself' })).toContainText(
    'Ended gemini',
  );
  await expect(page.getByRole('listitem').filter({ hasText: /ended gemini|auto-kill/i })).toHaveCount(1);
});

test('launch at login writes an autostart entry', async ({ scene }) => {
  needsLinuxDesktop();
  const entry = `${scene.home}/.config/autostart/honk.desktop`;
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Launch at login').click();
  await expect(page.getByLabel('Launch at login')).toBeChecked();
  expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=".*honk-app\.js" .*"--hidden"$/m);
  await page.getByLabel('Launch at login').click();
  await expect.poll(() => existsSync(entry)).toBe(false);
});

test('the daemon notifies the desktop too', async ({ scene, desktop }) => {
  needsLinuxDesktop();
  await scene.holder('gemini', { masters: 9 });
  await scene.startDaemon();
  await expect.poll(desktop.notifications).toMatchObject([{ title: 'gemini is holding 9 unused terminals' }]);
});
