import { writeFileSync } from 'node:fs';
import { expect, test } from '../support/app.ts';
import { openSessions } from '../support/tasks-view.ts';

test('a question keeps the answer that it was read with, and each new one asks afresh', async ({
  scene,
  repo,
}) => {
  const worktree = await repo.run('feat');
  const { page, pane, dialog, row, button, choose } = await openSessions(scene);
  await row('feat').click();
  await button('Changes').click();
  await choose('Remove…');
  await expect(dialog).toContainText('It has no unmerged commit');

  writeFileSync(`${worktree}/late.txt`, 'late\n');
  await page.evaluate(() => {
    for (const name of ['offline', 'online', 'visibilitychange']) window.dispatchEvent(new Event(name));
  });
  // The list behind the dialog is polled, so by now a silent second request would have been answered too.
  await expect(pane).toContainText('1 file not committed');
  await expect(dialog).toContainText('It has no unmerged commit');

  await button('Cancel').click();
  await choose('Remove…');
  await expect(dialog).toContainText('late.txt');
});

test('offline, a diff follows an edit that leaves its counts alone, and buttons work', async ({
  scene,
  repo,
}) => {
  const worktree = await repo.run('feat');
  writeFileSync(`${worktree}/note.txt`, 'first\n');
  const { page, row, button } = await openSessions(scene);
  await page.evaluate(() => window.dispatchEvent(new Event('offline')));
  await row('feat').click();
  await button('Changes').click();
  const diff = page.getByRole('region', { name: 'Diff' });
  await expect(diff).toContainText('first');
  writeFileSync(`${worktree}/note.txt`, 'other\n');
  await expect(diff).toContainText('other');

  await button('Pause for an hour').click();
  await page.getByRole('region', { name: 'Pause' }).getByRole('button').click();
  await expect(button('End the pause')).toHaveCount(0);
});
