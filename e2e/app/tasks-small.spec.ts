import { expect, resizeWindow, test } from '../support/app.ts';
import { openSessions } from '../support/tasks-view.ts';

test('at 900 by 600 each dialog of a task shows all its buttons, none is a dead end, and `fake` is explained', async ({
  scene,
  repo,
}) => {
  await repo.run('fix-login');
  const { app, page, pane, dialog, row, button, choose, field, errors } = await openSessions(scene);
  await resizeWindow(app, 900, 600);
  await row('fix-login').click();
  await expect(pane).toContainText('fake (a plain shell, no agent)');

  async function expectToFit(name, words) {
    await expect(dialog).toContainText(words);
    await page.screenshot({ path: `test-results/screens/small-task-${name}.png` });
    await expect(dialog.locator('footer')).toBeInViewport({ ratio: 1 });
    await page.keyboard.press('Escape');
  }
  await button('New task…').click();
  await field('Repository').fill(repo.root);
  await expectToFit('new', 'fake (a plain shell, no agent)');
  await button('Stop…').click();
  await expectToFit('stop', 'Its agent is asked to exit');
  await button('Merge…').click();
  await expectToFit('merge', 'It has no commits');
  await choose('Edit task…');
  await expectToFit('edit', 'Prompt');
  await choose('Sync with main…');
  await expectToFit('sync', 'It already has every commit');
  await choose('Push…');
  await expect(dialog.getByRole('alert')).toBeVisible();
  await expect(button('Push')).toBeDisabled();
  await expectToFit('push', 'no remote to push to');
  await choose('Commit…');
  await expect(button('Commit')).toBeDisabled();
  await expectToFit('commit', 'It has no uncommitted changes');
  await choose('Remove…');
  await expectToFit('remove', 'It has no unmerged commit');
  expect(errors).toEqual([]);
});
