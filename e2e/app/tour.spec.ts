import axe from 'axe-core';
import { chooseFromMenu, expect, launchApp, test } from '../support/app.ts';
import { isSandboxed } from '../support/scene.ts';

// Leaves a picture of each screen in test-results/screens, for people to look at.
test('every screen fits and passes axe, in light and dark, down to the smallest window', async ({
  scene,
  desktop,
  repo,
}) => {
  test.slow();
  scene.settings('[pty]\nscan_interval_secs = 1\n[safety]\nprotect = ["tmux", "postgres"]');
  await scene.holder('tmux', { shells: 9, jobs: 3 });
  await scene.holder('claude', { masters: 6, jobs: 1 });
  const agent = await scene.holder('gemini', { masters: 5, shells: 2, folder: repo.root });
  if (isSandboxed) scene.ageTerminals();
  const { app, page, errors } = await launchApp(scene);
  const step = isSandboxed ? 51 : 2;
  for (let leaked = 5 + step; leaked <= 5 + 8 * step; leaked += step) {
    await agent.more({ masters: step });
    await expect(page.getByRole('heading', { level: 1 })).toContainText(`gemini is holding ${leaked}`);
  }

  const ended = await scene.holder('codex', { masters: 2 });
  await scene.pty('clean', '--pid', ended.pid);

  const frozen = desktop && (await desktop.openApp('editor'));
  frozen?.kill('SIGSTOP');
  if (frozen) await expect(page.getByRole('group', { name: 'Hung apps' }).locator('strong')).toHaveText('1');

  await repo.run('fix-login');
  await repo.agency(['new', 'add-search']);

  const visit = (name) => page.getByRole('navigation').getByRole('button', { name }).click();
  await page.evaluate(axe.source);
  for (const [size, colorScheme] of [
    ['usual', 'light'],
    ['usual', 'dark'],
    ['small', 'light'],
    ['smallest', 'dark'],
  ]) {
    if (size === 'small') {
      await app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows().forEach((each) => each.setContentSize(900, 600)),
      );
    }
    if (size === 'smallest') {
      await app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows().forEach((each) => each.setSize(...each.getMinimumSize())),
      );
    }
    const capture = async (name) => {
      await page.screenshot({ path: `test-results/screens/${size}/${name}-${colorScheme}.png` });
      const { violations } = await page.evaluate(() => window.axe.run());
      expect
        .soft(violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${name}: ${id} at ${target}`)))
        .toEqual([]);
      expect
        .soft(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth), name)
        .toBe(0);
    };
    await page.emulateMedia({ colorScheme });
    await visit('Overview');
    await capture('overview');
    await page.getByRole('button', { name: /^Clean all/ }).click();
    await expect(page.getByRole('dialog')).toContainText(/left alone|Frees/);
    await capture('clean-all');
    await page.keyboard.press('Escape');
    await visit('Terminals');
    await expect(page.locator('.recharts-area-area').last()).toBeVisible();
    await capture('terminals');
    await page.getByRole('row', { name: /^gemini/ }).click();
    await capture('details');
    await chooseFromMenu(page, 'End…');
    await expect(page.getByRole('dialog')).toContainText('Frees');
    await capture('confirm');
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Close details' }).click();
    await visit('Tasks');
    await page.getByRole('button', { name: 'fix-login' }).click();
    await expect(page.locator('.xterm-rows')).toContainText('$');
    await page.keyboard.type('git status\n');
    await expect(page.locator('.xterm-rows')).toContainText('On branch');
    await capture('tasks');
    await page.getByRole('button', { name: 'New task…' }).click();
    await capture('new-task');
    await page.keyboard.press('Escape');
    for (const view of [...(frozen ? ['Hung apps'] : []), 'Activity', 'Settings']) {
      await visit(view);
      await expect(page.locator('.rows > li').first()).toBeVisible();
      await capture(view.toLowerCase().replace(' ', '-'));
    }
  }
  expect(errors).toEqual([]);
});
