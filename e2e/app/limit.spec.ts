import { ELECTRON, expect, launchApp, terminalsCard, test, visit } from '../support/app.ts';
import { pretendLimit } from '../support/limit.ts';
import { expectAccessible } from '../support/screens.ts';
import { needsPrivatePool } from '../support/test.ts';

test('from a filling pool to a higher limit, which is kept and then no longer kept', async ({ scene }) => {
  needsPrivatePool();
  const system = await pretendLimit(scene);
  const { page, errors } = await launchApp(scene, { executablePath: system.wrap(ELECTRON) });
  const offer = page.getByRole('button', { name: 'Raise the limit…' });
  const dialog = page.getByRole('dialog');
  const button = (name) => dialog.getByRole('button', { name, exact: true });
  await offer.waitFor();
  await expectAccessible(page, 'limit-overview');

  await offer.click();
  await button('Raise the limit').click();
  await system.answer({ exitCode: 126 });
  await expect(dialog).toContainText('The password prompt was cancelled');
  await expect(dialog.getByRole('alert')).toHaveCount(0);
  await button('Close').click();

  await offer.click();
  await expect(dialog.getByRole('heading')).toHaveText('Raise the limit from 4096 to 8192?');
  await expect(button('Cancel')).toBeFocused();
  await expectAccessible(page, 'limit-question');
  const shown = await dialog.locator('pre').textContent();
  await button('Raise the limit').click();
  await expect(dialog).toContainText('Waiting for your password…');
  expect(await system.answer({ max: 8192 })).toBe(shown);
  await expect(offer).toHaveCount(0);
  await expect(dialog).toContainText('3500 of 8192 terminals taken');
  await expectAccessible(page, 'limit-raised');

  await button('Keep after a reboot…').click();
  await expect(dialog.locator('pre')).toContainText('/etc/sysctl.d/');
  await expect(button('Cancel')).toBeFocused();
  await expectAccessible(page, 'limit-keep');
  await button('Keep it').click();
  await system.answer({ keep: 8192 });
  await expect(dialog).toContainText('sets it to 8192 at boot');
  await expectAccessible(page, 'limit-kept');

  await button('Stop keeping it…').click();
  await button('Stop keeping it').click();
  await system.answer({ forget: true });
  await expect(dialog.getByRole('heading')).toHaveText('The limit is no longer kept');
  await button('Close').click();
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('main')).toContainText(/Raised the limit from 4096 to 8192.*You, in the app/);
  await expectAccessible(page, 'limit-activity');
  expect(errors).toEqual([]);
});

test('when a mount sets the limit it says so, and offers no raise', async ({ scene }) => {
  needsPrivatePool();
  await scene.holder('gemini', { masters: 400 });
  const { page } = await launchApp(scene);
  const offer = page.getByRole('button', { name: /limit/i });
  await expect(terminalsCard(page)).toContainText('400 leaked');
  await expect(offer).toHaveCount(0);
  await visit(page, 'Terminals');
  await expect(page.getByRole('main')).toContainText('Honk cannot raise this limit');
  await expect(offer).toHaveCount(0);
  await expectAccessible(page, 'limit-mount');
});
