import { mkdirSync, readFileSync } from 'node:fs';
import { expect, launchApp, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';

async function openSettings(scene) {
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Settings' }).click();
  return page;
}

test('saving settings keeps the user’s other keys and comments, and refuses bad values', async ({
  scene,
}) => {
  const original = '\ufeff# Mine\r\n[programs]\r\nagents = ["bot"] # keep\r\n';
  scene.settings(original);
  const page = await openSettings(scene);
  await page.getByLabel('Leak threshold').fill('0');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('alert')).toContainText('“Leak threshold” must be a whole number from 1');
  expect(readFileSync(scene.config, 'utf8')).toBe(original);

  await page.getByLabel('Leak threshold').fill('9');
  await page.getByLabel('Never end').fill('postgres\n\n my "db" ');
  scene.settings(`${original}[alerts]\r\npool_warning_percent = 55\r\n`);
  await expect(page.getByLabel('Warn above')).toHaveValue('55');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  expect(readFileSync(scene.config, 'utf8')).toMatch(
    /# Mine[^]*\["bot"\] # keep[^]*= 55[^]*threshold = 9[^]*"postgres", "my \\"db\\""/,
  );
  expect(scene.cache().threshold).toBe(9);
});

test('a broken file cannot be edited, and an edit from before it broke loses no entry', async ({ scene }) => {
  scene.settings('[safety]\nprotect = ["gemini"]');
  const page = await openSettings(scene);
  await page.getByLabel('Never end').fill('gemini\ncodex');
  scene.settings('[safety]\nprotect = ["gemini", "by hand"]\n[pty]\ntreshold = 3');
  await expect(page.getByLabel('Never end')).toBeDisabled();
  await expect(page.getByLabel('End abandoned agents above')).toBeDisabled();
  await expect(page.getByRole('alert')).toContainText('pty.treshold');
  await expectAccessible(page, 'settings-broken');
  await expect(page.getByRole('button', { name: 'Save' })).toBeDisabled();

  scene.settings('[safety]\nprotect = ["gemini", "by hand"]\n');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  expect(readFileSync(scene.config, 'utf8')).toContain('["gemini", "by hand", "codex"]');
});

test('a value that was also changed by hand is asked about', async ({ scene }) => {
  const page = await openSettings(scene);
  for (const [choice, byHand, mine, saved] of [
    ['Keep the file’s', 7, 9, 7],
    ['Use mine', 8, 11, 11],
  ]) {
    await page.getByLabel('Leak threshold').fill(`${mine}`);
    await page.getByLabel('Warn ahead').fill(`${mine}`);
    scene.settings(`[pty]\nthreshold = ${byHand}\n[alerts]\nforecast_minutes = ${mine}\n`);
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('dialog')).toContainText(
      `is now ${byHand} in the file, and you chose ${mine}`,
    );
    await page.screenshot({ path: 'test-results/screens/conflict.png' });
    await page.getByRole('button', { name: choice }).click();
    await expect(page.getByText('Saved', { exact: true })).toBeVisible();
    await expect(page.getByLabel('Leak threshold')).toHaveValue(`${saved}`);
    expect(readFileSync(scene.config, 'utf8')).toContain(`threshold = ${saved}`);
  }
});

test('each entry shows what it matches, and a low auto-kill says how it behaves', async ({ scene }) => {
  mkdirSync(`${scene.home}/programs`);
  await scene.holder('programs/claude', {});
  const page = await openSettings(scene);
  await page.getByLabel('Never end').fill('~/programs/\ncodex, claude\nclade');
  await expect(page.getByRole('list', { name: 'What is protected now' }).getByRole('listitem')).toHaveText([
    '~/programs/ matches 1 process: claude',
    /^codex, claude matches \d+ process.*claude/,
    'clade matches nothing that is running now',
  ]);
  for (const view of ['Overview', 'Settings']) await page.getByRole('button', { name: view }).click();
  await expect(page.getByLabel('Never end')).toHaveValue(/clade$/);
  await page.getByLabel('End abandoned agents above').fill('2');
  await expect(page.getByLabel('End abandoned agents above')).toHaveAccessibleDescription(/2 behaves as 4/);
});
