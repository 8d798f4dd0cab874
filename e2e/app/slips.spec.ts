import { expect, launchApp, needsLinuxDesktop, test } from '../support/app.ts';
import { isStopped } from '../support/scene.ts';
import { expectAccessible } from '../support/screens.ts';

test('after Clean all, Force quit names its process and kills it, and Escape hides no result', async ({
  scene,
}) => {
  scene.withoutDebugger();
  const agent = await scene.abandoned('gemini', { masters: 9, ignoreSigterm: true });
  await scene.holder('claude', { masters: 9 });
  const { page } = await launchApp(scene);
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: /^Clean all/ }).click();
  await dialog.getByRole('button', { name: 'End process' }).click();
  await expect(dialog.getByRole('heading')).toHaveText('Working…');
  for (let press = 0; press < 3; press++) await page.keyboard.press('Escape');

  await expect(dialog).toContainText(`Force quit ends gemini (PID ${agent.pid}) at once`);
  await expectAccessible(page, 'force-quit');
  await dialog.getByRole('button', { name: 'Force quit' }).click();
  expect(await agent.exited).toEqual([null, 'SIGKILL']);
  await expect(dialog).toContainText('Ended 1 process and freed 9 terminals');
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
});

test('the wheel over a number that has the focus changes nothing', async ({ scene }) => {
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Settings' }).click();
  const field = page.getByLabel('End abandoned agents above');
  await field.click();
  await page.mouse.wheel(0, -120);
  await expect(field).not.toBeFocused();
  await expect(field).toHaveValue('0');
});

test('the second half of a double click on Resume does not reach the next app', async ({
  scene,
  desktop,
}) => {
  needsLinuxDesktop();
  const apps = [await desktop.openApp('first'), await desktop.openApp('second')];
  const { page } = await launchApp(scene);
  await page.getByRole('navigation').getByRole('button', { name: 'Hung apps' }).click();
  for (const app of apps) app.kill('SIGSTOP');
  const resume = page.getByRole('button', { name: 'Resume', exact: true });
  await expect(resume).toHaveCount(2, { timeout: 30_000 });

  await resume.first().click();
  await expect(resume).toHaveCount(1);
  await resume.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page.getByRole('dialog')).toBeVisible();
  expect(scene.audit().filter(({ event }) => event === 'intent')).toHaveLength(1);
  expect((await Promise.all(apps.map(({ pid }) => isStopped(pid)))).toSorted()).toEqual([false, true]);
});

test('with broken settings, a finding and auto-kill are said to be suspended', async ({ scene }) => {
  await scene.holder('gemini', { masters: 9 });
  scene.settings('[pty]\nauto_kill_threshold = 8\n');
  const { page } = await launchApp(scene);
  const finding = page.getByRole('region', { name: 'Terminals' });
  await finding.getByRole('button', { name: 'Why?' }).click();
  scene.settings('[pty]\nauto_kill_threshold = 8\ntreshold = 3\n');
  await expect(finding).toContainText('Honk frees and ends nothing for now');
  await expect(finding).not.toContainText('never end it');
  await expectAccessible(page, 'suspended-finding');
  expect((await scene.honk(['watchdog', 'pty', 'daemon', '--status'])).stdout).toContain(
    'without asking is suspended',
  );

  await page.getByRole('button', { name: 'Settings' }).click();
  await expect(page.getByLabel('End abandoned agents above')).toHaveValue('8');
  await expect(page.getByLabel('End abandoned agents above')).toHaveAccessibleDescription(/Suspended/);
  await expectAccessible(page, 'suspended-settings');
});
