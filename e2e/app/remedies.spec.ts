import { readFileSync } from 'node:fs';
import {
  chooseFromMenu,
  expect,
  launchApp,
  needsLinuxDesktop,
  terminalsCard,
  test,
  visit,
  watchTray,
} from '../support/app.ts';
import { startMacApp } from '../support/mac-app.ts';
import { isAlive } from '../support/scene.ts';
import { expectAccessible } from '../support/screens.ts';
import { openTerminal } from '../support/terminal.ts';
import { needsDebugger, needsPrivatePool } from '../support/test.ts';
import { startForgottenTmux } from '../support/tmux.ts';

test.beforeEach(({ scene }) => scene.settings('[pty]\nscan_interval_secs = 1'));

const clipboardOf = (app) => app.evaluate(({ clipboard }) => clipboard.readText());

test('two clicks lead from the notification to a free pool, and the agent still answers', async ({
  scene,
  desktop,
}) => {
  needsLinuxDesktop();
  needsDebugger();
  const agent = await scene.holder('gemini', { masters: 60, jobs: 1 });
  const { app, page: first } = await launchApp(scene);
  await expect.poll(desktop.notifications).toHaveLength(1);
  await first.close();

  const [page] = await Promise.all([app.waitForEvent('window'), desktop.clickNotification()]);
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('heading')).toHaveText('Free 59 terminals from gemini?');
  await expect(dialog.locator('.danger, .trouble')).toHaveCount(0);
  await expectAccessible(page, 'release-question');
  await dialog.getByRole('button', { name: 'Free 59 terminals' }).click();
  await expect(dialog.getByRole('heading')).toHaveText('Freed 59 terminals without ending anything');
  await expect(dialog).toContainText(/It was paused for [\d.]+ m?s/);
  expect(await agent.more({ run: ['echo', 'still here'] })).toMatchObject({ output: 'still here\n' });
  expect(await isAlive(agent.children[0])).toBe(true);
  await expectAccessible(page, 'release-result');
  await dialog.getByRole('button', { name: 'Copy a bug report…' }).click();
  await expect(page.getByText(/held 61 pseudo-terminals[^]*Peak: 61 terminals/)).toBeVisible();
  await page.screenshot({ path: 'test-results/screens/report-after-release.png' });
  await page.keyboard.press('Escape');

  await dialog.getByRole('button', { name: 'Always free them' }).click();
  await expect(dialog).toContainText('From now on, Honk frees the terminals that gemini leaks');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await expect(terminalsCard(page)).toContainText(/of \d+; 1 kept by Honk$/);
  await visit(page, 'Terminals');
  await expect(page.getByRole('region', { name: 'Usage chart' })).toContainText('gemini had terminals freed');

  for (const outcomes of [2, 3]) {
    await agent.more({ masters: 10 });
    await expect
      .poll(() => scene.audit().filter(({ outcome }) => outcome === 'released'))
      .toHaveLength(outcomes);
  }
  await expectAccessible(page, 'release-chart');
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('listitem')).toHaveText([
    /Freed 20 terminals from gemini Honk, by itself.*2 times since/,
    /gemini .* is no longer a suspected leak/,
    /Freed 59 terminals from gemini .*You, in the app.*and carries on/,
    /gemini is holding 60 unused terminals/,
  ]);
  await expectAccessible(page, 'release-activity');

  await page.getByRole('button', { name: 'Settings' }).click();
  await expect(page.getByLabel('Free without asking')).toHaveValue('gemini');
  await page.getByLabel('Free without asking').fill('');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(() => readFileSync(scene.config, 'utf8')).not.toContain('gemini');
});

test('without a debugger, the tray’s finding asks about the inspector, and says what that does', async ({
  scene,
}) => {
  scene.withoutDebugger();
  const { app, page } = await launchApp(scene);
  const tray = await watchTray(app);
  const agent = await scene.holder('gemini', { masters: 12 }, [], { NODE_OPTIONS: '--inspect-port=0' });
  const label = 'gemini is holding 12 unused terminals (~)';
  await expect.poll(tray.labels).toContain(label);
  await tray.click(label);

  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(
    /is lost.*inspector, since HONK_DEBUGGER.*prints a few lines.*port on localhost/,
  );
  await expectAccessible(page, 'release-inspector');
  await dialog.getByRole('button', { name: 'Free 12 terminals' }).click();
  await expect(dialog.getByRole('heading')).toHaveText('Freed 12 terminals without ending anything');
  await expect(dialog.getByRole('button')).toHaveText(['Copy a bug report…', 'Close']);
  expect(await agent.more({})).toEqual({ children: [] });
});

test('Clean all releases what it can, ends what is clean, and says why it leaves the rest', async ({
  scene,
}) => {
  needsDebugger();
  needsPrivatePool();
  const working = await scene.holder('claude', { masters: 9 });
  const abandoned = await scene.abandoned('codex', { shells: 6 });
  const server = await scene.holder('server', { masters: 9 });
  scene.ageTerminals();
  const { page } = await launchApp(scene);
  await page
    .getByRole('button', { name: 'Clean all: end 1 abandoned process, free the terminals of 1 agent…' })
    .click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('region', { name: 'Left alone' })).toContainText(/server.*not a known agent/);
  await expectAccessible(page, 'clean-all-mixed');
  await dialog.getByRole('button', { name: 'End 1 process and free terminals' }).click();
  await expect(dialog.getByRole('heading')).toHaveText(
    'Ended codex and freed the unused terminals of claude: 14 terminals in all',
  );
  expect(await abandoned.exited).toEqual([null, 'SIGTERM']);
  expect([await isAlive(working.pid), await isAlive(server.pid)]).toEqual([true, true]);
});

test('the menu works by keyboard, and has the bug report and an End that shows how to resume', async ({
  scene,
}) => {
  needsDebugger();
  await scene.holder('claude', {});
  const chat = openTerminal(scene, [process.execPath, `${scene.home}/claude`], {
    env: { HOLD: '{"masters":9}' },
  });
  await chat.shows('children');
  const { app, page } = await launchApp(scene);
  const more = page.getByRole('button', { name: 'More for claude' });
  await more.press('Enter');
  await expect(page.getByRole('menuitem', { name: 'Show details' })).toBeFocused();
  await expectAccessible(page, 'finding-menu');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => clipboardOf(app)).toContain('claude');
  await page.keyboard.press('Escape');
  await expect(more).toBeFocused();

  await chooseFromMenu(page, 'End…');
  const line = `cd ${scene.home} && claude --continue`;
  await expect(dialog).toContainText(line);
  await expect(dialog).toContainText('There is a gentler way');
  await expectAccessible(page, 'end-resume');
  await dialog.getByRole('button', { name: 'End process' }).click();
  await expect(dialog).toContainText('Ended 1 process');
  await dialog.getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => clipboardOf(app)).toBe(line);
});

test('a filling pool offers to close tmux sessions, and only the ticked ones go', async ({ scene }) => {
  needsPrivatePool();
  scene.settings('[pty]\nscan_interval_secs = 1\n[alerts]\npool_warning_percent = 1');
  const names = ['api', 'blog', 'keep me', 'notes', 'old', 'spike'];
  const { sessions } = await startForgottenTmux(scene, names);
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'Close forgotten tmux sessions…' }).scrollIntoViewIfNeeded();
  await expectAccessible(page, 'close-offer');
  await page.getByRole('button', { name: 'Close forgotten tmux sessions…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Untick all' }).click();
  await expect(dialog.getByRole('button', { name: 'Close sessions' })).toBeDisabled();
  await dialog.getByRole('button', { name: 'Tick all' }).click();
  await dialog.getByLabel('keep me').uncheck();
  await expect(dialog).toContainText(/Frees 5 terminals.*scrollback are first saved/);
  await expectAccessible(page, 'close-question');
  await dialog.getByRole('button', { name: 'Close 5 tmux sessions' }).click();
  await expect(dialog.getByRole('heading')).toHaveText('Closed 5 tmux sessions and freed 5 terminals');
  expect(await sessions()).toEqual(['keep me']);
});

test('a restart waits for an app that asks about unsaved work, and offers no Force quit', async ({
  scene,
}) => {
  needsLinuxDesktop();
  scene.withoutDebugger();
  const claude = await startMacApp(scene, { hasUnsavedWork: true });
  const { page } = await launchApp(scene);
  await page.getByRole('button', { name: 'More for claude' }).click();
  await expect(page.getByRole('menuitem', { name: /^Free its/ })).toBeDisabled();
  await expectAccessible(page, 'restart-menu');
  await page.getByRole('button', { name: 'Restart…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.locator('.danger')).toHaveText('Restart app');
  await expectAccessible(page, 'restart-question');
  await dialog.getByRole('button', { name: 'Restart app' }).click();
  await expect(dialog).toContainText('may be asking about unsaved work');
  await expect(dialog.getByRole('button')).toHaveText(['Stop waiting']);
  await expectAccessible(page, 'restart-waiting');

  claude.saveAndQuit();
  await expect(dialog.getByRole('heading')).toHaveText('Restarted 1 app and freed 9 terminals');
  expect(['opened', 'signals'].map(claude.noted)).toEqual([claude.bundle, null]);
});
