import { expect, launchApp, needsLinuxDesktop, test, watchTray } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';

const FAILING = 'Notifications are not getting through';
const QUICK_SCANS = '[pty]\nscan_interval_secs = 1';
/** Any pool of 511 is critical with a dozen PTYs. */
const LOW_LEVELS = '[alerts]\npool_warning_percent = 1\npool_critical_percent = 2\n';

test.beforeEach(needsLinuxDesktop);

/** The leak is there first: a scan that met it half made would raise the one alert without its name. */
async function launchBesideLeak(scene, desktop, name) {
  scene.settings(QUICK_SCANS);
  await desktop.stopNotifications();
  await scene.holder(name, { masters: 20 });
  return launchApp(scene);
}

/** Returns the alert's window. */
function makePoolCritical(scene, app) {
  const opened = app.waitForEvent('window');
  scene.settings(`${QUICK_SCANS}\n${LOW_LEVELS}`);
  return opened;
}

test('a test notification reaches the desktop', async ({ scene, desktop }) => {
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Show one now' }).click();
  await expect(page.getByText('The desktop took it')).toBeVisible();
  await expect.poll(desktop.notifications).toMatchObject([{ title: 'This is a test from Honk' }]);
  await expect(page.getByText(FAILING)).toHaveCount(0);
  await expectAccessible(page, 'notification-test');
});

test('a warning stays while notifications fail, and what was missed comes once they work', async ({
  scene,
  desktop,
}) => {
  scene.settings(QUICK_SCANS);
  await desktop.stopNotifications();
  const { app, page } = await launchApp(scene);
  const tray = await watchTray(app);
  await scene.holder('gemini', { masters: 9 });
  const banner = page.getByRole('region', { name: 'Notifications' });
  await expect(banner).toContainText('Not shown: gemini is holding 9 unused terminals.');
  await expect.poll(tray.labels).toContain(FAILING);
  await banner.getByRole('button', { name: 'Test again' }).click();
  await expect(banner.getByRole('alert')).toHaveText('The test did not get through.');
  await expectAccessible(page, 'notifications-failing');
  expect(app.windows()).toHaveLength(1);

  scene.settings(`${QUICK_SCANS}\n[alerts]\nnotifications = false`);
  await expect(banner).toBeHidden();
  scene.settings(QUICK_SCANS);
  await desktop.startNotifications();
  await banner.getByRole('button', { name: 'Test again' }).click();
  await expect(banner).toBeHidden();
  await expect
    .poll(() => desktop.notifications().map(({ title }) => title))
    .toEqual(['This is a test from Honk', 'gemini is holding 9 unused terminals']);
  await expect.poll(tray.labels).not.toContain(FAILING);
});

test('a critical alert that cannot be a notification gets a window, for as long as it is true', async ({
  scene,
  desktop,
}) => {
  const { app, page } = await launchBesideLeak(scene, desktop, '<i>gem');
  const shownAndFocused = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()
        .filter((window) => window.getTitle() === 'Honk alert')
        .map((window) => [window.isVisible(), window.isFocused()]),
    );

  const alert = await makePoolCritical(scene, app);
  await expect(alert.getByRole('alert')).toContainText(/of 511.*<i>gem/);
  await expect.poll(shownAndFocused).toEqual([[true, false]]);
  await expectAccessible(alert, 'alert-window');
  // An episode ends only well below its level.
  scene.settings(QUICK_SCANS);
  await expect.poll(() => alert.isClosed()).toBe(true);

  await page.getByRole('button', { name: 'Activity' }).click();
  const second = await makePoolCritical(scene, app);
  await second.getByRole('link', { name: 'Open Honk' }).dispatchEvent('click');
  await expect(page.getByRole('dialog')).toContainText('<i>gem');
  await expect.poll(() => second.isClosed()).toBe(true);
});

test('the alert’s window keeps clear of a confirmation, and closes when the dashboard is opened', async ({
  scene,
  desktop,
}) => {
  const { app } = await launchBesideLeak(scene, desktop, 'gemini');
  const tray = await watchTray(app);
  const alert = await makePoolCritical(scene, app);
  await expect(alert.getByRole('alert')).toContainText('gemini');
  const { x, y, height } = await (await app.browserWindow(alert)).evaluate((each) => each.getBounds());
  expect([x > 1280 / 2, y + height < 900 / 3]).toEqual([true, true]);
  await tray.click('Open dashboard');
  await expect.poll(() => alert.isClosed()).toBe(true);
});

test('a desktop that never answers gets the same fallback, until an answer comes after all', async ({
  scene,
  desktop,
}) => {
  scene.settings(QUICK_SCANS);
  const { app, page } = await launchApp(scene);
  // As macOS treats an app whose signature it does not accept: no banner, and no event.
  await app.evaluate(({ Notification }) => {
    const { show } = Notification.prototype;
    const held = [];
    Notification.prototype.show = function () {
      held.push(this);
    };
    globalThis.answerLatest = () => {
      Notification.prototype.show = show;
      held.at(-1).show();
    };
  });
  await scene.holder('gemini', { masters: 20 });
  const banner = page.getByRole('region', { name: 'Notifications' });
  await expect(banner).toContainText('Not shown: gemini');
  const alert = await makePoolCritical(scene, app);
  await expect(alert.getByRole('alert')).toContainText('of 511');
  expect(desktop.notifications()).toEqual([]);

  await app.evaluate(() => globalThis.answerLatest());
  await expect.poll(() => alert.isClosed()).toBe(true);
  await expect(banner).toBeHidden();
  // It has replaced the leak's own alert, so that one is not sent late.
  await expect
    .poll(desktop.notifications)
    .toMatchObject([{ title: 'Terminals have almost run out', body: expect.stringContaining('gemini') }]);
});
