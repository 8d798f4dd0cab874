import { launchApp } from '../support/app.ts';
import { popoverAfter } from '../support/popover.ts';
import { expect, needsPrivatePool, needsProgram, test } from '../support/test.ts';
import { startWayland } from '../support/wayland.ts';

test('on Wayland the dashboard, the icon, the panel and an alert all work', async ({ scene }) => {
  needsPrivatePool();
  for (const name of ['sway', 'grim', 'wtype']) needsProgram(name);
  const desktop = await startWayland(scene);
  const windowNamed = async (title) => (await desktop.windows()).find(({ name }) => name === title);
  await scene.holder('gemini', { masters: 30 });
  const { app, page, errors } = await launchApp(scene);

  await expect(page.getByRole('heading', { name: /gemini is holding 30/ })).toBeVisible();
  await expect.poll(() => windowNamed('Honk')).toMatchObject({ shell: 'xdg_shell', app_id: 'honk' });
  await expect.poll(desktop.trayIcons).toHaveLength(1);

  const first = await popoverAfter(app, desktop.clickIcon);
  await expect(first.getByRole('heading', { name: /^\d+ of 511 terminals taken$/ })).toBeVisible();
  await expect.poll(() => windowNamed('Honk status')).toMatchObject({ type: 'floating_con' });
  await desktop.screenshot('wayland-panel');
  await Promise.all([first.waitForEvent('close'), desktop.run`swaymsg focus tiling`]);

  // Nothing here shows notifications, so a critical alert gets a window.
  await scene.holder('claude', { masters: 475 });
  await page.getByRole('button', { name: 'Scan now' }).click();
  await expect.poll(() => windowNamed('Honk alert')).toMatchObject({ type: 'floating_con' });
  await desktop.screenshot('wayland-alert');

  const second = await popoverAfter(app, desktop.clickIcon);
  await Promise.all([second.waitForEvent('close'), desktop.run`wtype -k Escape`]);
  expect(errors).toEqual([]);
});
