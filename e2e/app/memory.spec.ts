import {
  chooseFromMenu,
  expect,
  launchApp,
  needsLinuxDesktop,
  terminalsCard,
  test,
  visit,
} from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';
import { needsPrivatePool } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(needsLinuxDesktop);

const recapIn = (page) => page.getByRole('region', { name: 'While the window was closed' });

test('Overview says what happened while the window was closed', async ({ scene }) => {
  needsPrivatePool();
  scene.settings('[pty]\nscan_interval_secs = 1\nauto_kill_threshold = 5');
  await scene.holder('server', { masters: 3 });
  const { app, page: first } = await launchApp(scene);
  await expect(terminalsCard(first)).toBeVisible();
  await expect(recapIn(first)).toHaveCount(0);
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());

  const agent = await scene.abandoned('gemini', { masters: 60 });
  await agent.exited;
  await until(() => scene.audit().length === 2 && scene.cache().total_ptys === 3);
  const [page] = await Promise.all([app.waitForEvent('window'), scene.honk(['app'])]);
  await expect(recapIn(page)).toContainText(
    /Between closing the window (on .* )?at .* and opening it (on .* )?at[^]*peak was 63 terminals[^]*gemini held 60/,
  );
  await expect(recapIn(page).getByRole('listitem')).toHaveText([new RegExp(`gemini \\(PID ${agent.pid}\\)`)]);
  await expectAccessible(page, 'while-closed');
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await expect(recapIn(page)).toHaveCount(0);
});

test('a fall after the window has opened is no news of when it was closed', async ({ scene, desktop }) => {
  needsPrivatePool();
  scene.settings('[pty]\nscan_interval_secs = 1');
  const agent = await scene.holder('gemini', { masters: 60 });
  const { app } = await launchApp(scene);
  await expect.poll(desktop.notifications).toHaveLength(1);
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  const closedAt = Date.now();
  await until(() => Date.parse(scene.cache().timestamp) > closedAt);

  const [page] = await Promise.all([app.waitForEvent('window'), scene.honk(['app'])]);
  await expect(terminalsCard(page)).toContainText('60 leaked');
  agent.kill();
  await expect(terminalsCard(page)).not.toContainText('leaked');
  await expect(recapIn(page)).toHaveCount(0);

  for (const view of ['Terminals', 'Overview']) await visit(page, view);
  await expect(terminalsCard(page)).toBeVisible();
  // Overview asked the same before this, so it has its answer by the next frame.
  await page.evaluate(async () => {
    await window.honk.request('whileClosed', performance.timeOrigin);
    await new Promise(requestAnimationFrame);
  });
  await expect(recapIn(page)).toHaveCount(0);
});

test('a hang in a pause is announced after it, and keeps its clock and its one alert over a restart', async ({
  scene,
  desktop,
}) => {
  const frozen = await desktop.openApp('editor');
  const hangIn = (page) =>
    until(() => page.evaluate(async () => (await window.honk.request('snapshot')).value.hung?.hung[0]));
  const titles = () => desktop.notifications().map(({ title }) => title);
  const first = await launchApp(scene);
  await scene.honk(['watchdog', 'pause'], { reject: true });
  frozen.kill('SIGSTOP');
  const { since } = await hangIn(first.page);
  await scene.honk(['watchdog', 'pause'], { reject: true });
  expect(titles()).toEqual([]);
  await scene.honk(['watchdog', 'resume']);
  await expect.poll(titles).toEqual(['editor is not responding']);
  await first.app.close();

  const { page } = await launchApp(scene);
  expect((await hangIn(page)).since).toBe(since);
  // Notifications come in order, so a repeat would come before this one.
  await scene.holder('gemini', { masters: 9 });
  await expect.poll(titles).toEqual(['editor is not responding', 'gemini is holding 9 unused terminals']);
  await visit(page, 'Terminals');
  await expect(page.getByRole('region', { name: 'Usage chart' })).toContainText('not measured');
  await visit(page, 'Overview');
  await expect.poll(desktop.displayedCount).toBeGreaterThan(0);
  const shown = await desktop.displayedCount();
  await chooseFromMenu(page, 'Snooze for an hour');
  await expect.poll(desktop.displayedCount).toBe(shown - 1);
});
