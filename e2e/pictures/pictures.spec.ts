// Retakes the manual's pictures. `npm run pictures` runs it, and `npm test` does not.
import { rmSync } from 'node:fs';
import { openHistory } from '../../src-main/testing/history.ts';
import { expect, launchApp, test } from '../support/app.ts';
import { recordMemory } from '../support/leftovers-view.ts';
import { popoverAfter, startTrayer } from '../support/popover.ts';
import { Sample } from '../support/sample.ts';
import { ROOT } from '../support/scene.ts';
import { until } from '../support/until.ts';

/** The sample is seconds old, so its charts are given a made-up hour that leads to what it is now. */
function recordLastHour(scene) {
  const file = `${scene.state}/history.db`;
  rmSync(file);
  recordMemory(scene, (minute) => [8 + minute / 4, (minute > 15 ? 21 : 0) + (minute > 40 ? 20 : 0)]);
  const history = openHistory(file);
  for (let minute = 0; minute <= 59; minute++) {
    const states = { active: 3, idle: 0, orphaned: 0, leaked: Math.min(7 * minute, 412) };
    const usage = { states, unattributed_ptys: 0, processes: [], programs: [], suspected_leaks: [] };
    history.record(Date.now() - (59 - minute) * 60_000, usage, 60);
  }
  history.close();
}

/** Takes the page, or a part of it, in light and dark. The scene's home folder is given an ordinary name. */
async function take(scene, page, name, part = page) {
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate((home) => {
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replaceAll(home, '/home/me');
    }, scene.home);
    await part.screenshot({ path: `docs/images/${name}-${colorScheme}.png`, animations: 'disabled' });
    const text = await page.locator('body').innerText();
    for (const folder of [ROOT, scene.home, process.execPath]) expect(text).not.toContain(folder);
  }
}

test('the manual’s pictures', async ({ scene, repo, desktop }) => {
  test.slow();
  scene.settings('[pty]\nscan_interval_secs = 1\n[alerts]\nnotifications = false\n');
  const sample = new Sample(scene, repo);
  await sample.furnish();
  await sample.leaveToolServers();
  await sample.leaveDevServer(3000);
  await sample.runTasks('fix-login', 'add-search', 'eu-tax');
  await repo.agency(['send', 'fix-login', 'Add a test for it.', '--wait'], { reject: true });
  await repo.agency(['stop', 'eu-tax'], { reject: true });
  await repo.agency(['new', 'api-docs', '--title', 'Document the orders', '--agent', 'claude-code']);
  await sample.commitConflict();
  await sample.leak(412);
  await sample.freezeApp(desktop);
  recordLastHour(scene);

  const trayer = await startTrayer(scene, desktop);
  const { app, page, errors } = await launchApp(scene);
  const visit = (name) => page.getByRole('navigation').getByRole('button', { name }).click();
  const main = page.locator('main');

  // A hang takes seconds to show, and every picture has its badge.
  await expect(main).toContainText('editor');

  await visit('Leftovers');
  await expect(main).toContainText('docs-mcp.js');
  await expect(main.locator('.recharts-area-area').last()).toBeVisible();
  await take(scene, page, 'leftovers');

  await visit('Tasks');
  await main.getByRole('button', { name: 'Keep the password on Enter' }).click();
  await main.getByRole('button', { name: 'Changes', exact: true }).click();
  await expect(main).toContainText('response.ok');
  await take(scene, page, 'tasks');

  await visit('Hung apps');
  await expect(main.getByRole('button', { name: 'Resume' })).toBeVisible();
  await take(scene, page, 'hung');

  await visit('Overview');
  const free = main.getByRole('button', { name: /^Free/ }).first();
  await expect(free).toBeVisible();
  await take(scene, page, 'overview');

  await free.click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('button', { name: /^Free/ })).toBeEnabled();
  await take(scene, page, 'confirm', dialog);
  await page.keyboard.press('Escape');

  await until(trayer.hasIcon);
  const popover = await popoverAfter(app, trayer.clickIcon);
  await expect(popover.locator('body')).toContainText('gemini');
  await take(scene, popover, 'popover');
  expect(errors).toEqual([]);
});
