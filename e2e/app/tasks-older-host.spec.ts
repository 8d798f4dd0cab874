import { expect, test } from '../support/app.ts';
import { behindHandshake } from '../support/older-host.ts';
import { openSessions } from '../support/tasks-view.ts';

const OLDER = 'Honk’s background process for tasks is older than this Honk';

test('no agent is stopped for a merge that an older host would refuse, and the notice goes with that host', async ({
  scene,
  repo,
}) => {
  const worktree = await repo.run('demo');
  await repo.git(worktree, 'commit', '--allow-empty', '-qm', 'Work');
  const older = await behindHandshake(scene, repo, 3);
  Object.assign(scene.env, older.env);
  const { page, pane, dialog, row, button } = await openSessions(scene);

  await row(/demo/).click();
  await button('Merge…').click();
  await expect(dialog).toContainText(OLDER);
  await expect(button('Merge')).toBeDisabled();
  await page.keyboard.press('Escape');

  await button('Stop…').click();
  await button('Stop task').click();
  await expect(pane).toContainText(OLDER);
  older.close();
  await expect(pane).toContainText('The screen as its agent left it.');
});

test('an older host cannot be watched, so a terminal that is taken only offers Take over', async ({
  scene,
  repo,
}) => {
  await repo.run('demo');
  const terminal = repo.attach('demo');
  await terminal.shows('$');
  Object.assign(scene.env, (await behindHandshake(scene, repo, 5)).env);
  const { pane, screen, row, button } = await openSessions(scene);
  await row(/demo/).click();
  await expect(pane).toContainText('already open in');
  await button('Take over').click();
  await terminal.shows('took over');
  await expect(screen).toContainText('$');
});
