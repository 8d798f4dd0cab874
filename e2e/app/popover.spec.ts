import { mkdirSync } from 'node:fs';
import { openHistory } from '../../src-main/testing/history.ts';
import { expect, launchApp, needsLinuxDesktop, takeOverPushes, test, watchTray } from '../support/app.ts';
import { popoverAfter, startTrayer } from '../support/popover.ts';
import { isAlive } from '../support/scene.ts';
import { expectAccessible } from '../support/screens.ts';
import { until } from '../support/until.ts';

const renderers = (app) =>
  app.evaluate(({ app: electron }) => electron.getAppMetrics().filter(({ type }) => type === 'Tab').length);

/** A leak that grew, with a quarter of an hour in which nothing watched. */
function recordLastHour(scene) {
  mkdirSync(scene.state);
  const history = openHistory(`${scene.state}/history.db`);
  for (let minute = 0; minute <= 55; minute++) {
    if (minute > 20 && minute < 35) continue;
    const states = { active: 20, idle: 0, orphaned: 0, leaked: 4 * minute };
    const usage = { states, unattributed_ptys: 0, processes: [], programs: [], suspected_leaks: [] };
    history.record(Date.now() - (59 - minute) * 60_000, usage, 60);
  }
  history.close();
}

test('a real click opens it by the icon; Escape, a click or a blur closes it, and frees its renderer', async ({
  scene,
  desktop,
}) => {
  needsLinuxDesktop();
  recordLastHour(scene);
  const trayer = await startTrayer(scene, desktop);
  const { app, page: dashboard } = await launchApp(scene);
  await dashboard.close();
  await until(trayer.hasIcon);

  const first = await popoverAfter(app, trayer.clickIcon);
  await expect(first.getByText(/^No leak/)).toBeVisible();
  // Two runs of the record, and what has been measured since the start. No line crosses a gap.
  await expect(first.getByRole('img', { name: /last hour, with a peak of 240/ }).locator('path')).toHaveCount(
    3,
  );
  const { x, y, width, height } = await first.bounds();
  expect(1280 - (x + width)).toBe(6);
  expect(y + height).toBeGreaterThan(850);
  expect(y + height).toBeLessThanOrEqual(872);
  await expectAccessible(first, 'popover-calm');
  await Promise.all([first.waitForEvent('close'), desktop.run`xdotool key Escape`]);
  await expect.poll(() => renderers(app)).toBe(0);

  const second = await popoverAfter(app, trayer.clickIcon);
  await Promise.all([second.waitForEvent('close'), trayer.clickIcon()]);
  await expect.poll(() => renderers(app)).toBe(0);

  const tray = await watchTray(app);
  await scene.holder('harmless', { masters: 1 });
  await expect.poll(tray.labels).toContain('Open status panel');
  const third = await popoverAfter(app, () => tray.click('Open status panel'));
  await Promise.all([third.waitForEvent('close'), desktop.openApp('editor')]);
  await expect.poll(() => renderers(app)).toBe(0);
});

test('it lists what needs a person, and by keyboard leads to a confirmation', async ({
  scene,
  desktop,
  repo,
}) => {
  needsLinuxDesktop();
  scene.withoutDebugger();
  scene.settings('[pty]\nscan_interval_secs = 1');
  const editor = await desktop.openApp('editor');
  editor.kill('SIGSTOP');
  const { app, page: dashboard } = await launchApp(scene);
  const tray = await watchTray(app);
  const worktree = await repo.run('fix-login');
  await repo.agency(['hook', 'needs_you'], { env: { AGENCY_WORKTREE_PATH: worktree } });
  const [gemini, marked] = await Promise.all([
    scene.holder('gemini', { masters: 340 }),
    scene.holder('<b>bold<b>&co', { masters: 30 }),
  ]);
  await expect.poll(tray.labels).toContain('editor is not responding');
  await dashboard.close();

  const popover = await popoverAfter(app, () => tray.click('Open status panel'));
  await expect(popover.getByRole('heading', { level: 1 })).toHaveText(/^\d+ of \d+ terminals taken$/);
  await expect(popover.locator('section:not([aria-label="Running agents"]) li')).toHaveText([
    /gemini is holding 340 unused terminals.*Free 340 terminals/,
    /<b>bold<b>&co is holding 30 unused terminals.*End…/,
    /editor is not responding/,
    /shop: 1-fix-login needs you/,
  ]);
  await expectAccessible(popover, 'popover-busy');
  const asked = await popover.evaluate(() =>
    Promise.all([
      window.honk.request('plan', { remedy: 'end', mode: 'force' }),
      window.honk.request('quit'),
      window.honk.request('openDashboard', { view: 'overview', confirm: { remedy: 'end', mode: 'force' } }),
      typeof window.require,
    ]),
  );
  const refused = { error: 'There is no such request.' };
  expect(asked).toEqual([refused, refused, { error: expect.stringContaining('malformed') }, 'undefined']);

  for (const key of ['ArrowUp', 'ArrowDown', 'Tab']) await popover.keyboard.press(key);
  await expect(popover.getByRole('button', { name: 'End…' })).toBeFocused();
  const [confirming] = await Promise.all([app.waitForEvent('window'), desktop.run`xdotool key Return`]);
  await expect(confirming.getByRole('dialog')).toContainText(`PID ${marked.pid}`);
  await expect(confirming.getByRole('button', { name: 'Cancel' })).toBeFocused();
  expect([popover.isClosed(), await isAlive(marked.pid), scene.audit()]).toEqual([true, true, []]);
  await confirming.keyboard.press('Escape');

  await scene.honk(['watchdog', 'snooze', '--pid', String(gemini.pid)], { reject: true });
  await expect.poll(tray.labels).toContain('1 snoozed leak');
  expect((await tray.labels()).join()).not.toContain('gemini');
  const again = await popoverAfter(app, () => tray.click('Open status panel'));
  await expect(again.getByRole('region', { name: 'Terminals' })).not.toContainText('gemini');
  // The page is gone before the click is acknowledged.
  await again
    .getByRole('button', { name: /fix-login needs you/ })
    .click()
    .catch(() => {});
  await expect(confirming.getByRole('button', { name: /^Tasks/ })).toHaveAttribute('aria-current', /.+/);
});

test('it and the menu say when Honk is paused or cannot do its job', async ({ scene }) => {
  const { app } = await launchApp(scene);
  const tray = await watchTray(app);
  scene.settings('[pty');
  const broken = 'The settings file is broken, so Honk frees and ends nothing';
  await expect.poll(tray.labels).toContain(broken);
  const popover = await popoverAfter(app, () => tray.click('Open status panel'));
  await popover.getByRole('button', { name: 'Pause for an hour' }).click();
  await expect(popover.getByRole('status')).toHaveText([
    broken,
    /^Paused until \d+:\d\d.*nothing by itself; scans go on/,
  ]);
  expect((await tray.labels()).join()).toMatch(
    /Paused until \d+:\d\d,End the pause,Holds back alerts and automatic actions,.*Open dashboard,,Quit Honk$/,
  );
  await expectAccessible(popover, 'popover-paused');
  await popover.getByRole('button', { name: 'End the pause' }).click();
  scene.settings('');
  await expect(popover.getByRole('status')).toHaveCount(0);

  const { send } = await takeOverPushes(app, popover, 'glance');
  await send({ scannedAt: Date.now() - 600_000 });
  await expect(popover.getByRole('status')).toContainText('These figures are 10 minutes old');
  await send({ pool: null, scannedAt: null, remark: null });
  await expect(popover.getByRole('heading')).toHaveText('Counting terminals…');
  await send({ scanError: 'Too many open files.' });
  await expect(popover.getByRole('alert')).toContainText(
    'Too many open files. Honk keeps trying, and shows the last',
  );
  await expectAccessible(popover, 'popover-failed');
});
