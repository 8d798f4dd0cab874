import { execa } from 'execa';
import {
  APP_SCRIPT,
  chooseFromMenu,
  ELECTRON,
  expect,
  launchApp,
  needsLinuxDesktop,
  terminalsCard,
  test,
  visit,
  watchTray,
} from '../support/app.ts';
import { isAlive } from '../support/scene.ts';
import { needsPrivatePool } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(({ scene }) => {
  scene.settings('[pty]\nscan_interval_secs = 1');
  // Clean all would otherwise release these agents, and never end one.
  scene.withoutDebugger();
});

test('a leak appears, Cancel leaves it alive, and Confirm frees the pool', async ({ scene }) => {
  const { page, errors } = await launchApp(scene);
  await expect(page.getByText('Honk keeps watching')).toBeVisible();

  const agent = await scene.abandoned('gemini', { masters: 40 });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('gemini is holding 40 unused terminals.');
  await expect(terminalsCard(page)).toContainText('40 leaked');

  await terminalsCard(page).click();
  await expect(page.locator('.recharts-area-area').last()).toBeVisible();
  await page.getByRole('row', { name: /gemini/ }).click();
  await expect(page.getByRole('complementary')).toContainText(scene.home);
  await chooseFromMenu(page, 'End…');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Frees 40 terminals');
  await expect(dialog.getByRole('button', { name: 'Cancel' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
  expect(await isAlive(agent.pid)).toBe(true);

  await page.getByRole('button', { name: 'Overview' }).click();
  await chooseFromMenu(page, 'End…');
  await dialog.getByRole('button', { name: 'End process' }).click();
  await expect(dialog).toContainText('Ended 1 process and freed 40 terminals');
  expect(await agent.exited).toEqual([null, 'SIGTERM']);
  await dialog.getByRole('button', { name: 'Close' }).click();
  await expect(terminalsCard(page)).not.toContainText('leaked');
  expect(scene.audit()[0]).toMatchObject({ route: 'dashboard', pid: agent.pid });
  expect(errors).toEqual([]);
});

test('Force quit is offered only after the polite signal failed', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9, ignoreSigterm: true });
  const { page } = await launchApp(scene);
  await chooseFromMenu(page, 'End…');
  await expect(page.getByRole('button', { name: 'End process' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Force quit' })).toBeHidden();
  await page.getByRole('button', { name: 'End process' }).click();
  await page.getByRole('button', { name: 'Force quit' }).click();
  expect(await agent.exited).toEqual([null, 'SIGKILL']);
});

test('the table sorts, searches and follows the keyboard, and shows markup as text', async ({ scene }) => {
  await scene.holder('alpha', { masters: 2 }, ['<script>alert(1)</script><b>']);
  await scene.holder('beta', { masters: 3 });
  const { page } = await launchApp(scene);
  await visit(page, 'Terminals');
  await page.getByRole('searchbox').fill(scene.home);
  const rows = page.getByRole('row');
  await expect(rows).toHaveText([/Process/, /^beta/, /^alpha/]);
  await page.getByRole('grid').getByRole('button', { name: 'Process' }).click();
  await expect(rows).toHaveText([/Process/, /^alpha/, /^beta/]);
  await page.getByRole('grid').press('ArrowDown');
  await expect(page.getByRole('complementary')).toContainText('<script>alert(1)</script><b>');
  // Words of the row and of its details, in any order.
  await page.getByRole('searchbox').fill('leaked 3 BETA');
  await expect(rows).toHaveText([/Process/, /^beta/]);
  await page.getByRole('searchbox').fill('no such thing');
  await expect(page.getByText('No process matches')).toBeVisible();
});

test('notifies once per episode, also at launch, and a click opens the dashboard', async ({
  scene,
  desktop,
}) => {
  needsLinuxDesktop();
  needsPrivatePool();
  const agent = await scene.holder('gemini', { masters: 30 });
  const { app, page } = await launchApp(scene);
  const titles = () => desktop.notifications().map(({ title }) => title);
  await expect.poll(titles).toEqual(['gemini is holding 30 unused terminals']);

  await page.close();
  await agent.more({ masters: 340 });
  // That terminals now run low is the same event. That they have almost run out is graver.
  await expect.poll(() => scene.cache().pool_level).toBe('warning');
  await agent.more({ masters: 100 });
  await expect
    .poll(titles)
    .toEqual(['gemini is holding 30 unused terminals', 'Terminals have almost run out']);
  await expect.poll(desktop.displayedCount).toBe(1);

  await agent.more({ masters: 41 });
  await expect.poll(() => titles().at(-1)).toBe('No new terminal can open');

  const [reopened] = await Promise.all([app.waitForEvent('window'), desktop.clickNotification()]);
  await expect(reopened.getByRole('heading', { level: 1 })).toHaveText(
    'No new terminal can open: gemini is holding 511 unused terminals.',
  );
});

test('the tray follows the pool, and its Clean… asks before it acts', async ({ scene }) => {
  const { app, page } = await launchApp(scene);
  const tray = await watchTray(app);
  await scene.holder('harmless', { masters: 1 });
  await expect.poll(tray.image).toBeDefined();
  const calm = await tray.image();

  await page.close();
  const agent = await scene.abandoned('gemini', { masters: 25 });
  await expect.poll(tray.labels).toContain('gemini is holding 25 unused terminals (~)');
  expect(await tray.image()).not.toBe(calm);
  const [reopened] = await Promise.all([app.waitForEvent('window'), tray.click('Clean up what is safe…')]);
  await expect(reopened.getByRole('dialog')).toContainText('End gemini?');
  expect(await isAlive(agent.pid)).toBe(true);
});

test('a second launch opens the first one’s dashboard', async ({ scene }) => {
  const { app, page } = await launchApp(scene);
  await page.close();
  const second = execa(ELECTRON, [APP_SCRIPT, '--no-sandbox'], { env: scene.env, extendEnv: false });
  await Promise.all([app.waitForEvent('window'), second]);
  expect(app.windows()).toHaveLength(1);
});

test('the renderer is confined, and its requests are checked', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9 });
  const { app, page } = await launchApp(scene);
  await expect(page.getByRole('button', { name: 'More for gemini' })).toBeVisible();
  const request = (name, argument) => page.evaluate((args) => window.honk.request(...args), [name, argument]);

  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
  expect(await request('constructor')).toEqual({ error: 'There is no such request.' });
  const { value: plan } = await request('plan', {
    remedy: 'end',
    mode: 'force',
    targets: [{ pid: agent.pid }],
  });
  const applyAs = (start_id) =>
    request('apply', { plan: { ...plan, targets: [{ ...plan.targets[0], start_id }] } });
  expect((await applyAs(undefined)).error).toContain('start_id');
  expect((await applyAs('earlier')).value).toMatchObject({ attempts: [], skipped: [{ pid: agent.pid }] });
  expect(await request('status')).toEqual({ error: 'There is no such request.' });

  for (const { pid } of await app.evaluate((electron) => electron.app.getAppMetrics())) {
    expect((await scene.pty('clean', '--plan', '--pid', pid)).facts.skipped).toMatchObject([
      { reason: 'it is part of Honk' },
    ]);
  }

  const blocked = await page.evaluate(() => {
    document.body.append(
      Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }),
    );
    location.href = 'file:///';
    return { ran: 'ran' in window, popup: window.open('about:blank') };
  });
  expect(blocked).toEqual({ ran: false, popup: null });
  expect((await request('snapshot')).value).toBeDefined();
  expect(page.url()).toContain('index.html');
});

test('with no tray, honk app reaches the dashboard, and the keyboard alone cleans and quits', async ({
  scene,
  repo,
}) => {
  await repo.agency(['daemon', 'start']);
  const agent = await scene.abandoned('gemini', { masters: 9 });
  await scene.abandoned('codex', { masters: 6 });
  const { app, page: first } = await launchApp(scene);
  await first.close();
  const [page] = await Promise.all([app.waitForEvent('window'), scene.honk(['app'], { reject: true })]);
  const choose = async (name) => {
    const button = page.getByRole('button', { name: new RegExp(`^${name}`) });
    await button.waitFor();
    await until(async () => {
      await page.keyboard.press('Tab');
      return button.evaluate((each) => each === document.activeElement);
    });
    await page.keyboard.press('Enter');
  };
  for (const view of ['Terminals', 'Hung apps', 'Tasks', 'Activity', 'Settings']) {
    await choose(view);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(view);
  }
  for (const name of ['Overview', 'Clean all', 'End 2 processes', 'Close']) await choose(name);
  await agent.exited;
  await Promise.all([app.waitForEvent('close'), choose('Quit Honk').catch(() => {})]);
});
