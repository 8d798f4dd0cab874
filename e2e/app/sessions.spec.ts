import { writeFileSync } from 'node:fs';
import { expect, launchApp, needsLinuxDesktop, test } from '../support/app.ts';

test('a session typed into is as it was after the app quits and reopens', async ({ scene, repo }) => {
  scene.env.SHELL = '/bin/bash';
  writeFileSync(`${scene.home}/.bash_profile`, 'export FROM_LOGIN=yes');
  const first = await launchApp(scene);
  const button = ({ page }, name) => page.getByRole('button', { name });
  const screen = ({ page }) => page.locator('.xterm-rows');
  await button(first, 'Sessions').click();
  await button(first, 'New task…').click();
  await first.page.getByLabel('Repository').fill(repo.root);
  await first.page.getByLabel('Slug').fill('fix-login');
  await first.page.getByLabel('Agent', { exact: true }).selectOption('fake');
  await button(first, 'Create').click();
  await button(first, 'Start').click();
  await expect(screen(first)).toContainText(/[$#]/);
  await first.page.keyboard.type('PS1=next:; echo "<b>$((6 * 7)) [$FROM_LOGIN|$ELECTRON_RUN_AS_NODE]"\n');
  await expect(screen(first)).toContainText('<b>42 [yes|]next:');
  const before = await screen(first).innerText();
  await first.app.close();

  const second = await launchApp(scene);
  await button(second, 'Sessions').click();
  await button(second, 'fix-login').click();
  await expect.poll(() => screen(second).innerText()).toBe(before);

  await repo.attach('fix-login', { flags: ['--force'] }).shows('42');
  await button(second, 'Take over').click();
  await button(second, 'Stop…').click();
  await button(second, 'Stop task').click();
  await expect(button(second, 'fix-login')).toContainText('stopped');
  expect([...first.errors, ...second.errors]).toEqual([]);
});

test('a detached agent that goes quiet or exits is announced', async ({ scene, repo, desktop }) => {
  needsLinuxDesktop();
  repo.configure('idle_timeout_secs = 1\ndwell_secs = 0\n[agents.crash]\ncommand = ["false"]');
  await repo.agency(['daemon', 'start']);
  const { page } = await launchApp(scene);
  await expect(page.getByText('Nothing is leaking')).toBeVisible();
  const titles = () => desktop.notifications().map(({ title }) => title);
  await repo.run('slow');
  await expect.poll(titles).toEqual(['1-slow has gone quiet']);
  await repo.agency(['stop', 'slow']);
  await repo.run('bad', 'crash');
  await expect.poll(titles).toEqual(['1-slow has gone quiet', '2-bad has failed']);
});
