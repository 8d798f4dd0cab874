import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, launchApp, needsLinuxDesktop, resizeWindow, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';
import { needsDebugger } from '../support/test.ts';

async function openSelfTest(scene) {
  // Anywhere else, it would overwrite the clipboard of whoever runs the tests.
  needsLinuxDesktop();
  scene.env.TMPDIR = `${scene.home}/tmp`;
  mkdirSync(scene.env.TMPDIR);
  const { app, page, errors } = await launchApp(scene);
  await resizeWindow(app, 900, 600);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Run self-test' }).click();
  const folders = () => readdirSync(scene.env.TMPDIR).filter((name) => name.startsWith('honk-self-test'));
  return { app, page, errors, folders, dialog: page.getByRole('dialog', { name: 'Self-test' }) };
}

test('shows each step as it ends, and copies the report', async ({ scene, desktop }) => {
  const { app, page, errors, folders, dialog } = await openSelfTest(scene);
  await expect(dialog).toContainText('The test program holds 2 ');
  await expect(dialog.getByRole('button', { name: 'Copy report' })).toBeDisabled();
  await page.screenshot({ path: 'test-results/screens/self-test-running.png' });

  await expect(dialog).toContainText('The self-test passed', { timeout: 60_000 });
  await dialog.getByRole('button', { name: 'Copy report' }).click();
  await expect(dialog).toContainText('Copied');
  expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toMatch(
    /^Honk .* on Electron[^]*✓ Free terminals with Node’s inspector[^]*✓ End a leftover[^]*✓ Run a task[^]*0 failed\.$/,
  );
  await expectAccessible(page, 'self-test');
  expect(desktop.notifications()).toMatchObject([{ title: 'Honk’s self-test' }]);
  expect([folders(), scene.audit(), errors]).toEqual([[], [], []]);
});

test('Stop tidies up, and the next run shows a failure as text', async ({ scene }) => {
  needsDebugger();
  scene.env.HONK_DEBUGGER = `${scene.home}/gdb`;
  writeFileSync(scene.env.HONK_DEBUGGER, '#!/bin/sh\necho "<b>broken</b>" >&2\n', { mode: 0o755 });
  const { page, folders, dialog } = await openSelfTest(scene);
  await expect(dialog).toContainText('The test program holds 2 ');
  expect(folders()).toHaveLength(1);
  await dialog.getByRole('button', { name: 'Stop' }).click();
  await expect.poll(folders).toEqual([]);

  await page.getByRole('button', { name: 'Run self-test' }).click();
  await expect(dialog).toContainText('The self-test failed', { timeout: 60_000 });
  await expect(dialog.getByRole('listitem').nth(1)).toContainText('<b>broken</b>');
  await expectAccessible(page, 'self-test-failed');
});
