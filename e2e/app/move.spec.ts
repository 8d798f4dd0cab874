import { existsSync } from 'node:fs';
import { expect, launchApp, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';

test('an app in a temporary place offers the move, and records its path nowhere', async ({ scene }) => {
  const { app, page } = await launchApp(scene);
  const banner = page.getByRole('region', { name: 'Move to Applications' });
  await expect(page.getByRole('button', { name: 'Settings' })).toBeVisible();
  await expect(banner).toBeHidden();

  // Stand-ins for what only macOS does: the path, and Electron's move, which first meets a running copy.
  const moves = await app.evaluateHandle(({ app: electron }) => {
    process.execPath = '/private/var/folders/x/T/AppTranslocation/1F2E/d/Honk.app/Contents/MacOS/Honk';
    Object.defineProperty(electron, 'isPackaged', { value: true });
    const conflicts = ['existsAndRunning', 'exists'];
    const outcomes = [];
    electron.moveToApplicationsFolder = ({ conflictHandler }) => {
      outcomes.push(conflictHandler(conflicts.shift()));
      return outcomes.at(-1);
    };
    return outcomes;
  });
  await page.reload();
  await expect(banner).toContainText('macOS runs this app from a temporary copy.');
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Launch at login').click();
  await expect(page.getByRole('alert')).toContainText('Move it to Applications first.');
  await expect(page.getByLabel('Launch at login')).not.toBeChecked();
  await expect(page.getByRole('button', { name: 'Install command' })).toHaveCount(0);
  expect((await page.evaluate(() => window.honk.request('installCommandLine'))).error).toContain('Move it');
  expect(existsSync(`${scene.home}/.local/bin/honk`)).toBe(false);

  await banner.getByRole('button').click();
  await expect(banner.getByRole('alert')).toContainText('The Honk in Applications is running.');
  await expectAccessible(page, 'move-to-applications');
  await banner.getByRole('button').click();
  await expect.poll(() => moves.jsonValue()).toEqual([false, true]);
});
