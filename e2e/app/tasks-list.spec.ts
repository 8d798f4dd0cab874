import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';
import { openSessions } from '../support/tasks-view.ts';

const LONG_SLUG = 'move-the-checkout-page-to-the-new-payment-provider';

function retitle(root, name, title) {
  const file = `${root}/.agency/tasks/${name}.md`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^title:.*/m, `title: ${title}`));
}

test('the list tells lookalikes apart, and keeps an agent whose repository has gone', async ({
  scene,
  repo,
}) => {
  const other = `${scene.home}/client/shop`;
  await repo.git(scene.home, 'clone', '-q', repo.root, other);
  await repo.agency(['new', `${LONG_SLUG}-eu`]);
  await repo.agency(['new', `${LONG_SLUG}-us`]);
  await repo.agency(['new', 'tidy', '--agent', 'fake'], { cwd: other });
  await repo.agency(['start', 'tidy'], { cwd: other });
  const { page, list, pane, screen, row, button } = await openSessions(scene);
  await expect(list.getByRole('heading')).toHaveCount(2);
  await expect(list.getByRole('heading', { name: 'client/shop' })).toBeVisible();
  await expect(list.getByRole('heading', { name: /^honk-\w+\/shop/ })).toBeVisible();
  const isWhole = (element) => element.scrollWidth <= element.clientWidth;
  for (const ending of ['eu', 'us']) expect(await row(`${LONG_SLUG}-${ending}`).evaluate(isWhole)).toBe(true);

  await row('tidy').click();
  await expect(screen).toContainText('$');
  renameSync(other, `${other}-moved`);
  await expect(pane).toContainText('repository was moved or deleted');
  await expectAccessible(page, 'tasks-lookalikes');
  await button('Stop…').click();
  await button('Stop task').click();
  await expect(row('tidy')).toBeHidden();
});

test('an open view follows task files, and leaves a stopped host stopped', async ({ scene, repo }) => {
  await repo.run('fix');
  const { pane, screen, row, button } = await openSessions(scene);
  await row('fix').click();
  await expect(screen).toContainText('$');
  await repo.agency(['daemon', 'stop']);
  await expect(row('fix')).toContainText('Interrupted');
  await expect(pane).toContainText('The screen as its agent left it.');
  await button('Changes').click();
  await expect(pane).toContainText('No changes');

  // Each edit shows only at the next poll, so two whole rounds of polling have passed.
  for (const title of ['Fix the login', 'Fix the logout']) {
    retitle(repo.root, '1-fix', title);
    await expect(pane.getByRole('heading', { level: 2 })).toHaveText(title);
  }
  await expect(repo.hostPid()).rejects.toThrow(/ENOENT|ECONNREFUSED/);
});
