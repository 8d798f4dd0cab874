import { expect, launchApp, needsLinuxDesktop, terminalsCard, test } from '../support/app.ts';
import { startLeaker } from '../support/leaker.ts';
import { isAlive } from '../support/scene.ts';
import { expectAccessible } from '../support/screens.ts';
import { needsDebugger, needsPrivatePool } from '../support/test.ts';

test.beforeEach(({ scene }) => {
  needsPrivatePool();
  scene.settings('[pty]\nscan_interval_secs = 1');
});

test('one button frees what several tabs inherited, as many as it says, with one alert', async ({
  scene,
  desktop,
}) => {
  needsLinuxDesktop();
  needsDebugger();
  const host = await startLeaker(scene, 'Python', 0, { name: 'tab-server' });
  await host.ask('leak', 40, 'unread');
  const shells = await host.ask('open_tabs_and_close_all', 3);
  for (const shell of shells) await scene.adopt(shell);
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Why?' }).click();
  await expect(page.getByText('Look for an update to tab-server')).toBeVisible();
  await expect.poll(desktop.notifications).toHaveLength(1);

  await page.getByRole('button', { name: 'Free 39 terminals' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('heading')).toHaveText('Free 39 terminals from 3 processes?');
  await expect(dialog.getByText('Honk pauses it')).toHaveCount(1);
  await expectAccessible(page, 'tabs-question');
  await dialog.getByRole('button', { name: 'Free 39 terminals' }).click();
  await expect(dialog.getByRole('heading')).toHaveText('Freed 39 terminals without ending anything');
  await expect(dialog.getByRole('button')).toHaveText(['Close']);
  await dialog.getByRole('button', { name: 'Close' }).click();

  await expect(terminalsCard(page)).toContainText(/of \d+; 1 kept by Honk$/);
  await expectAccessible(page, 'tabs-freed');
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'unused terminals' })).toHaveCount(1);
  expect(await Promise.all(shells.map(isAlive))).toEqual([true, true, true]);
});

test('closed panes that helpers pin lead to ending those, and not their host', async ({ scene }) => {
  const host = await startLeaker(scene, 'Python', 0, { name: 'pane-host' });
  for (let pane = 0; pane < 12; pane++) await scene.adopt(await host.ask('close_pinned_pane'));
  scene.ageTerminals();
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Why?' }).click();
  await expect(page.getByText('kept open by 12 sleep processes')).toBeVisible();
  await expectAccessible(page, 'pinned-panes');

  await page.getByRole('button', { name: 'End 12 background processes…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('heading')).toHaveText('End 12 processes?');
  await expect(dialog).toContainText('keeps a terminal of pane-host open');
  await expectAccessible(page, 'pinned-question');
  await dialog.getByRole('button', { name: 'End 12 processes' }).click();
  await expect(dialog.getByRole('heading')).toContainText('Ended 12 processes');
  expect((await host.ask('health')).harm).toBe('');
});
