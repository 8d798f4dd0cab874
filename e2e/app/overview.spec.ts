import { chooseFromMenu, expect, launchApp, needsLinuxDesktop, test, visit } from '../support/app.ts';
import { isAlive } from '../support/scene.ts';
import { expectAccessible } from '../support/screens.ts';
import { needsDebugger, needsPrivatePool } from '../support/test.ts';
import { startForgottenTmux } from '../support/tmux.ts';

const QUICK_SCANS = '[pty]\nscan_interval_secs = 1';

test.beforeEach(({ scene }) => scene.settings(QUICK_SCANS));

test('a large leak is one notification, and one row whose reasons open on request', async ({
  scene,
  desktop,
}) => {
  needsLinuxDesktop();
  needsPrivatePool();
  needsDebugger();
  await scene.holder('gemini', { masters: 412 });
  const { page } = await launchApp(scene);
  const row = page.getByRole('region', { name: 'Terminals' }).getByRole('listitem');
  await expect(row.getByRole('button')).toHaveText(['Why?', 'Free 411 terminals…', '⋯']);
  await expect(row).not.toContainText('unless you ask');
  await row.getByRole('button', { name: 'Why?' }).click();
  await expect(row).toContainText('Honk will not end it unless you ask');
  await expectAccessible(page, 'overview-why');

  // Notifications come in order, so a second one about gemini would come before this.
  await scene.holder('codex', { masters: 6 });
  await expect.poll(desktop.notifications).toMatchObject([
    {
      title: 'Terminals are running low',
      body: expect.stringContaining('gemini is holding 412 unused terminals'),
    },
    { title: 'codex is holding 6 unused terminals' },
  ]);
});

test('a finding says that Honk frees it by itself', async ({ scene }) => {
  needsDebugger();
  scene.settings(`${QUICK_SCANS}\nauto_release = ["gemini"]`);
  await scene.honk(['watchdog', 'pause'], { reject: true });
  await scene.holder('gemini', { masters: 9 });
  const { page } = await launchApp(scene);
  await expect(page.getByText('Honk will free these terminals by itself once the pause')).toBeVisible();
  await page.getByRole('navigation').getByRole('button', { name: 'End the pause' }).click();
  await expect(page.getByText('Honk keeps watching')).toBeVisible();
});

test('at 900 by 600 a plan folds its shells, and its gentler way is a button', async ({ scene }) => {
  needsDebugger();
  const agent = await scene.holder('gemini', { masters: 9, shells: 14 });
  const { app, page } = await launchApp(scene);
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(900, 600));
  await chooseFromMenu(page, 'End…');
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('listitem')).toHaveText([/^gemini/, /and 13 more, each ends too/]);
  await expect(dialog.getByText(/^Frees 23 terminals/)).toBeInViewport({ ratio: 1 });
  await expectAccessible(page, 'plan-folded');

  await dialog.getByRole('button', { name: 'Free 8 terminals' }).click();
  await expect(dialog.getByRole('heading')).toHaveText('Free 8 terminals from gemini?');
  await dialog.getByRole('button', { name: 'Free 8 terminals' }).click();
  await expect(dialog.getByRole('heading')).toHaveText('Freed 8 terminals without ending anything');
  expect(await isAlive(agent.pid)).toBe(true);
});

test('a long plan keeps what it leaves alone in sight', async ({ scene }) => {
  scene.withoutDebugger();
  for (const name of ['gemini', 'codex', 'claude', 'aider']) await scene.abandoned(name, { masters: 6 });
  await scene.holder('server', { masters: 9 });
  const { app, page } = await launchApp(scene);
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(900, 600));
  await expect(page.getByRole('region', { name: 'Terminals' }).getByRole('listitem')).toHaveCount(5);
  await page.getByRole('button', { name: /^Clean all/ }).click();
  await expect(page.getByRole('dialog').getByText('is left alone')).toBeInViewport({ ratio: 1 });
  await expectAccessible(page, 'plan-long');
});

test('Clean all is not offered where it would do nothing', async ({ scene }) => {
  for (const name of ['server', 'worker']) await scene.holder(name, { masters: 9 });
  const { page } = await launchApp(scene);
  await expect(page.getByRole('region', { name: 'Terminals' }).getByRole('listitem')).toHaveCount(2);
  await expect(page.getByRole('button', { name: /^Clean all/ })).toHaveCount(0);
});

test('tmux is said to hold only the idle panes that can be closed', async ({ scene }) => {
  needsPrivatePool();
  scene.settings(`${QUICK_SCANS}\n[alerts]\npool_warning_percent = 1`);
  const { tmux } = await startForgottenTmux(scene, ['old', 'busy'], async (server) => {
    for (let pane = 0; pane < 5; pane++) await server('new-window', '-d', '-t', '=busy:', 'bash', '--norc');
    await server('new-window', '-d', '-t', '=busy:', 'sleep', '600');
  });
  const { page } = await launchApp(scene);
  const offer = page.getByRole('region', { name: 'Idle in tmux' });
  await expect(offer).toContainText('tmux is holding 1 terminal in 1 forgotten session');

  await tmux('kill-session', '-t', '=old');
  await expect(offer).toBeHidden();
  await visit(page, 'Terminals');
  await page.getByRole('row', { name: /^tmux/ }).click();
  await page.getByRole('button', { name: 'More for tmux' }).click();
  await expect(page.getByRole('menuitem', { name: /^Close forgotten/ })).toContainText(
    'Not available, since',
  );
});
