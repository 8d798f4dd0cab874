import { execa } from 'execa';
import { expect, needsLinuxDesktop, test, watchTray } from '../support/app.ts';
import { serveOnLoopback } from '../support/loopback.ts';
import { expectAccessible } from '../support/screens.ts';
import { openSessions, PUPPET_AGENT, startPuppet } from '../support/tasks-view.ts';

/** No task goes quiet within a test, so each notice is one that the test asked for. */
const NEVER_QUIET = 'idle_timeout_secs = 600\n';

test.beforeEach(needsLinuxDesktop);

const titlesOn = (desktop) => () => desktop.notifications().map(({ title }) => title);

/** Returns a function that gives the titles posted so far. */
async function receiveWebhook(scene) {
  const { url, bodies } = await serveOnLoopback(scene, (response) => response.end());
  scene.settings(`[integrations]\nwebhook_url = "${url}"`);
  return () => bodies.map(({ text }) => text.split('\n')[0]);
}

test('a task that needs a person leads the list and the tray, and its notification opens it', async ({
  scene,
  repo,
  desktop,
}) => {
  repo.configure(NEVER_QUIET + PUPPET_AGENT);
  await startPuppet(scene, repo, 'busy');
  const finished = await startPuppet(scene, repo, 'finished');
  const asking = await startPuppet(scene, repo, 'asking');
  const { app, page, pane, row } = await openSessions(scene);
  const tray = await watchTray(app);
  await row('busy').click();
  await asking.hook('needs_you');
  await expect.poll(titlesOn(desktop)).toEqual(['3-asking in shop needs you']);
  await page.getByRole('button', { name: 'Overview' }).click();
  await desktop.clickNotification();
  await expect(pane.getByRole('heading', { level: 2 })).toHaveText('asking');
  // Unlike a real click, that one leaves the notification on the screen.
  await desktop.run`dunstctl close-all`;

  await finished.hook('done');
  await expect.poll(desktop.displayedCount).toBe(1);
  await expect(row('')).toHaveText([/^3-asking Needs you/, /^2-finished Done/, /^1-busy/]);
  await expect.poll(tray.labels).toContain('2 tasks need you');
  await expectAccessible(page, 'tasks-waiting');
  await page.locator('.xterm').click();
  await page.keyboard.type('y');
  await expect.poll(tray.labels).toContain('1 task needs you');

  await tray.click('shop: 2-finished has finished its turn');
  await expect(pane.getByRole('heading', { level: 2 })).toHaveText('finished');
  await finished.hook('working');
  await expect.poll(desktop.displayedCount).toBe(0);
  await expect.poll(async () => (await tray.labels()).join()).not.toMatch(/needs? you/);
});

test('a task is called by its title, and a click on its call shows the terminal in place of Changes', async ({
  scene,
  repo,
  desktop,
}) => {
  repo.configure(NEVER_QUIET + PUPPET_AGENT);
  await execa('mkfifo', [`${scene.home}/task.orders`]);
  const { app, page, pane, screen, row, button, field } = await openSessions(scene);
  const tray = await watchTray(app);
  await button('New task…').click();
  await field('Prompt').fill('ログインを直す');
  await field('Repository').fill(repo.root);
  await field('Agent').selectOption('puppet');
  await button('Create and start').click();
  await expect(screen).toBeVisible();
  await button('Changes').click();
  await expect(pane).toContainText('No changes');
  await repo.agency(['hook', 'needs_you'], {
    env: { AGENCY_WORKTREE_PATH: `${repo.root}/.agency/worktrees/1-task` },
  });

  const call = '“ログインを直す” in shop needs you';
  await expect.poll(titlesOn(desktop)).toEqual([call]);
  await expect.poll(tray.labels).toContain('shop: “ログインを直す” needs you');
  expect((await scene.honk(['status'])).stdout).toContain(call);
  await expect(row('')).toHaveText(['ログインを直す Needs you · shop · 1-task']);
  await desktop.clickNotification();
  await expect(screen).toBeVisible();
  await button('Changes').click();
  await row('ログイン').click();
  await expect(screen).toBeVisible();
  await page.getByRole('button', { name: 'Overview' }).click();
  await expect(page.getByRole('main')).toContainText('“ログインを直す”');
  await page.getByRole('button', { name: 'Leftovers', exact: true }).click();
  await page.getByRole('button', { name: 'Scan now' }).click();
  await expect(page.getByRole('main')).toContainText('task “ログインを直す”');
});

test('a task in view reaches only the webhook and the history, until it is covered or minimised', async ({
  scene,
  repo,
  desktop,
}) => {
  const posted = await receiveWebhook(scene);
  repo.configure(NEVER_QUIET + PUPPET_AGENT);
  const agent = await startPuppet(scene, repo, 'fix');
  const { page, screen, row, button, window } = await openSessions(scene);
  await row('fix').click();
  await agent.order('echo watched');
  await expect(screen).toContainText('watched');
  await expect.poll(() => window('isFocused')).toBe(true);
  await agent.hook('needs_you');
  await expect.poll(posted).toEqual(['1-fix in shop needs you']);

  await button('New task…').click();
  await expect(screen).toBeHidden();
  await agent.hook('working');
  await agent.hook('needs_you');
  await expect.poll(titlesOn(desktop)).toEqual(['1-fix in shop needs you']);
  await button('Cancel').click();
  await expect(screen).toContainText('watched');

  await window('minimize');
  await expect.poll(() => window('isMinimized')).toBe(true);
  await agent.hook('done');
  await expect
    .poll(titlesOn(desktop))
    .toEqual(['1-fix in shop needs you', '1-fix in shop has finished its turn']);
  await desktop.clickNotification();
  await expect.poll(() => window('isMinimized')).toBe(false);
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('main')).toContainText('1-fix in shop needs you');
});

test('the daemon announces a task, the app takes over, and a pause silences it', async ({
  scene,
  repo,
  desktop,
}) => {
  const posted = await receiveWebhook(scene);
  repo.configure(`idle_timeout_secs = 1\ndwell_secs = 0\n${PUPPET_AGENT}`);
  await scene.startDaemon();
  const agent = await startPuppet(scene, repo, 'slow');
  const quiet = '1-slow in shop has gone quiet';
  await expect.poll(titlesOn(desktop)).toEqual([quiet]);

  const { app, page } = await openSessions(scene);
  const tray = await watchTray(app);
  const pause = (snoozed) =>
    page.evaluate((value) => window.honk.request('snooze', { key: 'everything', snoozed: value }), snoozed);
  await pause(true);
  await agent.hook('needs_you');
  await expect.poll(tray.labels).toContain('1 task needs you');
  // The view's own list can tell the tray first. Only the history shows that the notice has been dealt with.
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('main')).toContainText('1-slow in shop needs you');
  await pause(false);
  await agent.order('exit 3');
  const all = [quiet, '1-slow in shop has failed'];
  await expect.poll(titlesOn(desktop)).toEqual(all);
  await expect.poll(posted).toEqual(all);
});
