import { readFileSync } from 'node:fs';
import { sandboxed } from '../../scripts/lib/sandbox.ts';
import { expect, launchApp, needsLinuxDesktop, resizeWindow, test, watchTray } from '../support/app.ts';
import { startDisplay } from '../support/desktop.ts';
import { HONK, isAlive, ROOT } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { expectAccessible } from '../support/screens.ts';
import { needsPrivatePool } from '../support/test.ts';

test.beforeEach(needsLinuxDesktop);

async function scanOnce(scene, ...flags) {
  const { stdout, exitCode } = await scene.honk(['watchdog', 'hung', '--json', ...flags]);
  return { ...JSON.parse(stdout).facts, exitCode };
}

test('a frozen GTK app is reported once everywhere, and a healthy one not at all', async ({
  scene,
  desktop,
}) => {
  scene.settings('[safety]\nprotect = ["editor"]');
  const frozen = await desktop.openApp('editor');
  await desktop.openApp('healthy');
  const monitor = scene.stream('watchdog', 'hung', '--monitor', '--interval', 0.5, '--sample');
  await monitor.next('monitor_start');
  const { app, page } = await launchApp(scene);
  const tray = await watchTray(app);

  frozen.kill('SIGSTOP');
  const hung = await monitor.next('became_hung');
  expect(hung).toMatchObject({ pid: frozen.pid, name: 'editor', cause: 'stopped' });
  expect(readFileSync(hung.report, 'utf8')).toMatch(
    /^Conclusion: editor has been suspended[^]*WAIT CHANNEL[^]*T \(stopped\)/,
  );
  await expect.poll(desktop.displayedCount).toBe(1);
  await expect.poll(tray.labels).toContain('editor is not responding');
  await tray.click('editor is not responding');
  const rows = page.getByRole('region', { name: 'Hung now' }).getByRole('listitem');
  await expect(rows).toHaveText([
    /editor.*Window: “Information”Not responding for.*Honk will not quit it, since .*editor/,
  ]);
  await expect(rows.getByRole('button')).toHaveText(['Resume', 'Diagnose', 'Ignore this app']);
  const { next } = JSON.parse((await scene.honk(['watchdog', 'hung', '--json'])).stdout);
  expect(next.map(({ run }) => run[0])).toEqual(['kill']);
  await resizeWindow(app, 900, 600);
  await expectAccessible(page, 'hung-protected');

  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page.getByRole('dialog')).toContainText(`${scene.state}/reports/editor`);
  await expect(page.getByRole('dialog')).toContainText(/^Diagnosis of PID \d+editor has been suspended/);
  await expect(page.getByRole('group', { name: 'Report' })).toContainText(/WAIT CHANNEL[^]*T \(stopped\)/);
  await page.getByRole('button', { name: 'Copy' }).click();
  await expect(page.getByText('Copied.')).toBeVisible();
  const copied = await app.evaluate(({ clipboard }) => clipboard.readText());
  expect(copied).toMatch(/^editor \(PID \d+\) at .*\n\nTHREAD/);
  await expectAccessible(page, 'diagnosis');
  await page.keyboard.press('Escape');
  await expect(rows.getByRole('button', { name: /^Diagnosis of/ })).toHaveCount(1);
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await monitor.next('became_responsive');
  await expect(page.getByRole('region', { name: 'Past hangs' })).toContainText(
    /editor hung for.*You, in the app, resumed it. It then recovered/,
  );
  await expect.poll(desktop.displayedCount).toBe(0);
  expect(desktop.notifications().map(({ title }) => title)).toEqual(['editor is not responding']);
  expect(await monitor.finish()).toBe(1);
  expect(monitor.events.map(({ event }) => event)).toEqual([
    'monitor_start',
    'became_hung',
    'became_responsive',
    'monitor_stop',
  ]);

  await app.close();
  const { page: later } = await launchApp(scene);
  await later.getByRole('button', { name: 'Hung apps' }).click();
  await later
    .getByRole('region', { name: 'Past hangs' })
    .getByRole('button', { name: /^Diagnosis of/ })
    .click();
  await expect(later.getByRole('group', { name: 'Report' })).toHaveText(copied);
});

test('Quit spares an app that has recovered, and ends a stopped one at once', async ({ scene, desktop }) => {
  const [recovering, stuck] = [await desktop.openApp('recovering'), await desktop.openApp('stuck')];
  for (const each of [recovering, stuck]) each.kill('SIGSTOP');
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Hung apps' }).click();
  const row = (name) => page.locator('[aria-label="Hung now"] li', { hasText: name });

  await row('recovering').getByRole('button', { name: 'Quit…' }).click();
  recovering.kill('SIGCONT');
  await expect(row('recovering')).toHaveCount(0);
  await page.getByRole('button', { name: 'Quit app' }).click();
  await expect(page.getByRole('dialog')).toContainText('no longer hung');
  await page.keyboard.press('Escape');
  expect(await isAlive(recovering.pid)).toBe(true);

  await row('stuck').getByRole('button', { name: 'Ignore' }).click();
  await expect(row('stuck')).toContainText('ignored');
  await expectAccessible(page, 'hung-ignored');
  await row('stuck').getByRole('button', { name: 'Stop ignoring' }).click();
  await expect(row('stuck')).not.toContainText('ignored');
  await row('stuck').getByRole('button', { name: 'Ignore this app' }).click();
  await row('stuck').getByRole('button', { name: 'Quit…' }).click();
  await expect(page.getByRole('dialog')).toContainText(/^Quit stuck\?.*not saved may be lost/);
  await expect(page.getByRole('dialog')).not.toContainText(/PTY|terminal/i);
  await expectAccessible(page, 'quit');
  await page.getByRole('button', { name: 'Quit app' }).click();
  expect(await stuck.exited).toEqual([null, 'SIGTERM']);
  await expect(page.getByRole('dialog')).toContainText(/^stuck has quit.*has ended/);
  await expect(page.getByRole('dialog')).not.toContainText(/PTY|terminal/i);
  expect(scene.audit()[0]).toMatchObject({ pid: stuck.pid, reason: 'is not responding' });

  await page.keyboard.press('Escape');
  await expect(page.getByRole('region', { name: 'Past hangs' })).toContainText(
    'You had it ignored. You, in the app, asked it to quit. It then exited',
  );
  const ignored = page.getByRole('region', { name: 'Ignored apps' });
  await ignored.getByRole('button', { name: 'Stop ignoring' }).click();
  await expect(ignored).toHaveCount(0);
});

test('the command leads with resuming a stopped app, and that works', async ({ scene, desktop }) => {
  const frozen = await desktop.openApp('editor');
  frozen.kill('SIGSTOP');
  const { next } = JSON.parse((await scene.honk(['watchdog', 'hung', '--json'])).stdout);
  expect(next.map(({ summary }) => summary)).toEqual([
    'Resume editor (this kill ends nothing)',
    'Quit editor, which may lose its unsaved work',
  ]);
  expect(next[0].run).toEqual(['kill', '-CONT', `${frozen.pid}`]);
  await scene.spawn('sh', ['-c', next[0].run.join(' ')]).exited;
  expect(await scanOnce(scene)).toMatchObject({ exitCode: 0, apps: [] });
});

test('Force quit ends a hung app that outlives Quit', async ({ scene }) => {
  const ignoreSigterm = '--import=data:text/javascript,process.on("SIGTERM", () => {})';
  const stuck = scene.spawn(process.execPath, [
    ignoreSigterm,
    `${ROOT}/e2e/fixtures/x11-window.mjs`,
    '1',
    'ping',
    '<b>né</b>\u001b --token=hunter2',
  ]);
  await stuck.nextLine();
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Hung apps' }).click();
  // Its title is shown as text, without its secret.
  await expect(page.getByText('Window:')).toContainText('<b>né</b>\\x1b --token=');
  await expect(page.getByText('Window:')).not.toContainText('hunter2');
  for (const name of ['Quit…', 'Quit app', 'Force quit']) await page.getByRole('button', { name }).click();
  expect(await stuck.exited).toEqual([null, 'SIGKILL']);
});

test('a window without the ping is unknown, and a claimed PID is ignored', async ({ scene }) => {
  const innocent = scene.spawn('sleep', ['600']);
  const [mute, liar] = ['', 'ping'].map((ping) =>
    scene.spawn(process.execPath, [`${ROOT}/e2e/fixtures/x11-window.mjs`, `${innocent.pid}`, ping]),
  );
  await Promise.all([mute.nextLine(), liar.nextLine()]);
  const facts = await scanOnce(scene, '--list');
  expectToMatchSchema('hung.v1.json', facts);
  expect(facts.exitCode).toBe(1);
  expect(Object.fromEntries(facts.apps.map(({ pid, responding }) => [pid, responding]))).toEqual({
    [mute.pid]: null,
    [liar.pid]: false,
  });
});

test('it reconnects when the display comes back', async ({ scene, desktop }) => {
  const monitor = scene.stream('watchdog', 'hung', '-m', '--interval', 0.5);
  await monitor.next('monitor_start');
  await desktop.stopDisplay();
  expect((await monitor.next('coverage_changed')).coverage).toBe('none');
  await startDisplay(scene, scene.env.DISPLAY);
  await scene.spawn('openbox', ['--startup', 'echo ready']).nextLine();
  expect((await monitor.next('coverage_changed')).coverage).toBe('full');
  (await desktop.openApp('editor')).kill('SIGSTOP');
  expect((await monitor.next('became_hung')).name).toBe('editor');
});

test('what is not covered is never called responding', async ({ scene }) => {
  scene.env.WAYLAND_DISPLAY = 'wayland-0';
  expect(await scanOnce(scene)).toMatchObject({ coverage: 'partial', exitCode: 0 });
  delete scene.env.DISPLAY;
  expect(await scanOnce(scene)).toMatchObject({ coverage: 'none', exitCode: 2 });
  expect((await scene.honk(['watchdog', 'hung', '-m'])).exitCode).toBe(2);
  expect(await scene.honk(['watchdog', 'hung', '--interval', '0.4'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('0.5'),
  });
});

test('PIDs from a display in another PID namespace are not trusted', async ({ scene }) => {
  needsPrivatePool();
  const inside = scene.spawn(...sandboxed([process.execPath, HONK, 'watchdog', 'hung', '--json']));
  expect(JSON.parse(await inside.nextLine()).facts).toMatchObject({
    coverage: 'none',
    coverage_detail: expect.stringContaining('container'),
  });
});
