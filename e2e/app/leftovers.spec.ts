import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { execa } from 'execa';
import { answers, startAgent, treeOf } from '../support/agent.ts';
import {
  chooseFromMenu,
  expect,
  needsLinuxDesktop,
  takeOverPushes,
  test,
  watchTray,
} from '../support/app.ts';
import { openLeftovers, QUICK_SCANS, recordMemory, startDeafServer } from '../support/leftovers-view.ts';
import { popoverAfter } from '../support/popover.ts';
import { isAlive } from '../support/scene.ts';
import { expectAccessible } from '../support/screens.ts';
import { needsPrivatePool } from '../support/test.ts';

// Anywhere else, the lists would also have the agents of whoever runs the tests.
/** The second is said while anything else on this machine has a terminal, which Honk cannot see from here. */
const NO_LEAK = /No leaks found|No leak in sight/;

test.beforeEach(({ scene }) => {
  needsPrivatePool();
  scene.settings(QUICK_SCANS);
});

test('a server that an agent left is named on Overview, and two clicks free its port', async ({ scene }) => {
  const { page, visit, headline, agents, dialog, button, errors } = await openLeftovers(scene);
  await expect(headline).toHaveText('Agents have left nothing running.');
  await expectAccessible(page, 'leftovers-none');

  // As an ssh login does, this has a terminal that Honk cannot see into. It must not push the leftover aside.
  const hidden = 'import ctypes, os; ctypes.CDLL(None).prctl(4, 0); os.openpty(); print(flush=True); input()';
  await scene.spawn('python3', ['-c', hidden]).nextLine();
  const claude = await startAgent(scene);
  const server = await claude.devServer();
  await visit('Overview');
  await expect(agents).toContainText(new RegExp(`claude in ~/shop.*${server.port}`));
  await expect(headline).toContainText(NO_LEAK);

  await claude.quit();
  await expect(headline).toContainText(`in ~/shop, left by claude, holds port ${server.port}`);
  await expect(page.getByText('Honk keeps watching')).toBeHidden();
  await expect(agents).toBeHidden();
  await expectAccessible(page, 'leftovers-overview');

  await button('End…').click();
  await expect(dialog.getByRole('list', { name: /^Processes of/ }).getByRole('listitem')).toHaveText(
    server.pids.map((pid) => new RegExp(`PID ${pid} `)),
  );
  await expect(button('Cancel')).toBeFocused();
  await expectAccessible(page, 'leftovers-confirm');
  expect(await answers(server.port)).toBe(true);
  await button('End leftover').click();
  await expect(dialog).toContainText(`Ended 1 leftover, which freed port ${server.port}`);
  expect([await answers(server.port), await treeOf(...server.pids)]).toEqual([false, []]);
  await expect(button('Force quit')).toBeHidden();
  await expect(button('Always end these')).toBeHidden();
  await expectAccessible(page, 'leftovers-result');
  await button('Close').click();
  await expect(headline).toContainText(NO_LEAK);
  expect(errors).toEqual([]);
});

test('the search finds a port exactly, also under a running agent, and ends only what it found', async ({
  scene,
}) => {
  const claude = await startAgent(scene);
  const [first, second] = [await claude.devServer(), await claude.devServer()];
  await claude.job('exec sleep 600');
  await claude.quit();
  const gemini = await startAgent(scene, 'gemini', '<b>blog');
  const wanted = await gemini.devServer();
  for (let copy = 0; copy < 5; copy++) await gemini.server('exec cat');
  const { page, rows, search, agents, dialog, button, resize, overflow } = await openLeftovers(scene);
  await expect(agents).toContainText('gemini in ~/<b>blog');
  await expect(agents).toContainText('5 copies of cat');
  await expectAccessible(page, 'leftovers');
  for (const size of [
    [900, 600],
    [720, 480],
  ]) {
    await resize(...size);
    await expect.poll(() => page.evaluate(() => window.outerWidth)).toBe(size[0]);
    await expect.poll(overflow).toBe(0);
    await expectAccessible(page, `leftovers-${size[0]}`);
  }
  await resize(1080, 740);

  await search.fill('SLEEP claude shop command');
  await expect(rows).toHaveText([/sleep/]);
  await search.fill(`localhost:${wanted.port}`);
  await expect(page.getByText(`Port ${wanted.port} is held by gemini`)).toContainText('still running');
  await expect(rows).toHaveCount(0);
  await expectAccessible(page, 'leftovers-search-agent');
  await search.fill(String(first.port).slice(0, 3));
  await expect(page.getByText('Nothing matches')).toBeVisible();

  await search.fill(String(first.port));
  await expect(page.getByText(`Port ${first.port} is held by`)).toContainText('in ~/shop, left by claude.');
  await expect(agents).toBeHidden();
  await button('End…').click();
  await button('End leftover').click();
  await expect(dialog).toContainText(`freed port ${first.port}`);
  await button('Close').click();
  await expect(page.getByText(`No leftover or running agent listens on port ${first.port}.`)).toBeVisible();
  expect(await Promise.all([first, second, wanted].map(({ port }) => answers(port)))).toEqual([
    false,
    true,
    true,
  ]);
});

test('by keyboard, a row is kept, says why, is spared by Tick all, and is let go again', async ({
  scene,
}) => {
  const claude = await startAgent(scene);
  const server = await claude.devServer();
  const sleepers = [await claude.job('exec sleep 600'), await claude.job('exec sleep 600')];
  await claude.quit();
  const { page, table, rows, row, dialog, button } = await openLeftovers(scene);
  await expect(rows).toHaveText([/dev-server/, /sleep 2 copies/]);

  await row('sleep').getByRole('button', { name: 'Keep' }).focus();
  for (const key of ['ArrowUp', 'Enter']) await page.keyboard.press(key);
  await expect(button('Unkeep')).toBeFocused();
  await expect(row('dev-server')).toContainText('kept');
  for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key);
  await expect(table).toContainText('It is kept, since');

  await button('Tick all').click();
  await expect(table).toContainText('2 leftovers ticked');
  await expectAccessible(page, 'leftovers-ticked');
  await button('End ticked…').click();
  await expect(dialog).toContainText('and 1 more');
  await expectAccessible(page, 'leftovers-confirm-copies');
  await button('End 2 leftovers').click();
  await expect(dialog).toContainText('Ended 2 leftovers');
  expect([await treeOf(...sleepers), await answers(server.port)]).toEqual([[], true]);
  await button('Close').click();

  await button('Unkeep').click();
  await expect(table).toContainText('Honk will not end it unless you ask');
});

test('after a proved tool server has ended, it offers to do that by itself', async ({ scene }) => {
  scene.settings(`${QUICK_SCANS}[leftovers]\ngrace_secs = 1\n`);
  const { page, visit, row, agents, dialog, button } = await openLeftovers(scene);
  const leaveToolServer = async () => {
    const claude = await startAgent(scene);
    const server = await claude.toolServer();
    // The proof needs the monitor to have seen it with its agent.
    await expect(agents).toContainText(`PID ${claude.pid}, 3 processes`);
    await scene.scans(2);
    await claude.quit();
    return server;
  };
  const first = await leaveToolServer();
  await expect(row('docs-mcp')).toContainText('safe to end');
  await button(/^Clean all/).click();
  await button('End leftover').click();
  await button('Always end these').click();
  await expect(dialog).toContainText('Honk now ends a leftover');
  await expectAccessible(page, 'leftovers-auto-clean');
  expect(readFileSync(scene.config, 'utf8')).toContain('auto_clean = true');
  expect(await treeOf(...first.pids)).toEqual([]);
  await button('Close').click();

  const second = await leaveToolServer();
  await expect.poll(() => treeOf(...second.pids)).toEqual([]);

  await visit('Settings');
  await page.getByLabel('End safe leftovers').uncheck();
  await page.getByLabel('Wait first').fill('45');
  await page.getByLabel('Always keep').fill('vite');
  await expectAccessible(page, 'leftovers-settings');
  await page.getByRole('button', { name: /^Save/ }).click();
  await expect.poll(() => readFileSync(scene.config, 'utf8')).toMatch(/keep = \[ ?"vite" ?\]/);
  expect(readFileSync(scene.config, 'utf8')).toMatch(/grace_secs = 45/);
  expect(readFileSync(scene.config, 'utf8')).not.toContain('auto_clean = true');
});

test('it warns of a client, and offers Force quit only once a polite signal has failed', async ({
  scene,
}) => {
  const claude = await startAgent(scene);
  const server = await startDeafServer(scene, 'SIGTERM', (command) => claude.job(`${command}; exit`));
  await claude.quit();
  const client = connect(server.port, '127.0.0.1').on('error', () => {});
  scene.onClose(() => client.destroy());
  await once(client, 'connect');
  const { page, dialog, button } = await openLeftovers(scene);

  await button('End…').click();
  await expect(dialog.locator('p.trouble').first()).toContainText(
    `Another program is connected to port ${server.port}.`,
  );
  await expect(button('Force quit')).toBeHidden();
  await expectAccessible(page, 'leftovers-confirm-client');
  await button('End leftover').click();
  await expect(button('Force quit')).toBeEnabled();
  await expect(dialog).toContainText('Only some processes ended');
  await expect(dialog.getByRole('list', { name: /^Processes of/ })).toContainText(`PID ${server.pid}`);
  expect(await isAlive(server.pid)).toBe(true);
  await expectAccessible(page, 'leftovers-force');
  await button('Force quit').click();
  await expect(dialog).toContainText(`freed port ${server.port}`);
  expect([await isAlive(server.pid), await answers(server.port)]).toEqual([false, false]);
});

test('the tray and the panel list a few leftovers and the running agents, and lead to a confirmation', async ({
  scene,
}) => {
  needsLinuxDesktop();
  const { app, page, visit, dialog, button } = await openLeftovers(scene);
  await visit('Overview');
  const tray = await watchTray(app);
  const claude = await startAgent(scene);
  const server = await claude.devServer();
  for (let job = 1; job <= 4; job++) await claude.job(`exec sleep 60${job}`);
  await claude.quit();
  const gemini = await startAgent(scene, 'gemini', 'blog');
  const wanted = await gemini.devServer();
  const agentsLine = new RegExp(`^1 running agent holds port ${wanted.port} and \\d+ MB, at \\d+% CPU$`);
  await expect.poll(tray.labels).toEqual(expect.arrayContaining([expect.stringMatching(agentsLine)]));
  const labels = await tray.labels();
  expect(labels.filter((label) => label.includes('left by claude'))).toHaveLength(3);
  expect(labels).toContainEqual(expect.stringMatching(/^2 more /));
  await expect(page.getByRole('button', { name: /^Show 2 more/ })).toBeVisible();
  await expectAccessible(page, 'leftovers-overview-many');

  const popover = await popoverAfter(app, () => tray.click('Open status panel'));
  await expect(popover.getByRole('region', { name: 'Running agents' })).toContainText(
    new RegExp(`gemini in ~/blog.*port ${wanted.port} · \\d+ MB · \\d+% CPU`),
  );
  await expectAccessible(popover, 'popover-leftovers');
  const first = popover.getByRole('listitem').filter({ hasText: `port ${server.port}` });
  // The page is gone before the click is acknowledged.
  await first
    .getByRole('button', { name: 'End…' })
    .click()
    .catch(() => {});
  await expect(dialog).toContainText(`frees port ${server.port}`);
  await button('Cancel').click();
  expect([await answers(server.port), scene.audit()]).toEqual([true, []]);

  await tray.click((await tray.labels()).find((label) => label.includes(`port ${server.port}`)));
  await button('End leftover').click();
  await expect(dialog).toContainText(`freed port ${server.port}`);
  expect([await answers(server.port), await answers(wanted.port)]).toEqual([false, true]);
});

test('with a leak and a proved tool server, the tray has a Clean for each', async ({ scene }) => {
  const { app, agents, dialog } = await openLeftovers(scene);
  const tray = await watchTray(app);
  const claude = await startAgent(scene);
  const server = await claude.toolServer();
  await expect(agents).toContainText('3 processes');
  await scene.scans(2);
  await claude.quit();
  const leaker = await scene.abandoned('gemini', { masters: 9 });
  await expect
    .poll(tray.labels)
    .toEqual(expect.arrayContaining(['Clean up terminals…', 'Clean up leftovers…']));

  await tray.click('Clean up leftovers…');
  await expect(dialog).toContainText(`PID ${server.pid}`);
  await tray.click('Clean up terminals…');
  await expect(dialog).toContainText(`PID ${leaker.pid}`);
  await expect(dialog).not.toContainText(`PID ${server.pid}`);
});

test('the chart has a scale and a gap, and Overview names a peak that has passed', async ({ scene }) => {
  recordMemory(scene, (minute) => (minute > 20 && minute < 35 ? null : [1024, minute === 40 ? 2048 : 256]));
  const { page, visit } = await openLeftovers(scene);
  const chart = page.getByRole('region', { name: 'Memory chart' });
  await expect(chart).toContainText(/0 MB\s*1\.0 GB\s*2\.0 GB\s*3\.0 GB/);
  await expect(chart).toContainText('not measured');
  await expect(chart.locator('.recharts-area-area')).toHaveCount(2);
  await expectAccessible(page, 'leftovers-chart');
  await visit('Overview');
  await expect(page.getByRole('region', { name: 'While the window was closed' })).toContainText(
    /peaked at 3\.0 GB, .*vite left in ~\/shop \(2\.0 GB\)/,
  );
});

test('opening the view looks afresh, and Details on Overview opens the row’s reasons', async ({ scene }) => {
  scene.settings('[pty]\nscan_interval_secs = 3600\n');
  const { page, visit, headline, table, search } = await openLeftovers(scene);
  await expect(headline).toHaveText('Agents have left nothing running.');
  await visit('Overview');
  const claude = await startAgent(scene);
  const server = await claude.devServer();
  await claude.quit();
  await visit('Leftovers');
  await expect(headline).toContainText(`left by claude, holds port ${server.port}`);

  await search.fill('something else');
  await visit('Overview');
  await chooseFromMenu(page, 'Show details');
  await expect(table).toContainText('Honk will not end it unless you ask');
});

test('1,300 leftovers stay a short list, which can be searched and ended', async ({ scene }) => {
  test.slow();
  const claude = await startAgent(scene);
  // 1,000 copies of one command, and 300 that all differ. They start once the agent has gone, and end with
  // the test as one group, since adopting each would take a minute.
  const job = await claude.job(`while kill -0 $CLAUDE_PID; do sleep 0.1; done
for n in $(seq 1000); do sleep 900 & done
for n in $(seq 300); do sleep $((1000 + n)) & done`);
  const { stdout: group } = await execa('ps', ['-o', 'pgid=', '-p', String(job)]);
  scene.onClose(() => execa('kill', ['-KILL', '--', `-${Number(group)}`], { reject: false }));
  await claude.quit();
  const { page, headline, rows, search, dialog, button, resize } = await openLeftovers(scene);
  await resize(900, 600);
  await expect(headline).toContainText('1300 leftovers in ~/shop');
  await expect(page.getByRole('navigation')).toContainText('Leftovers1300');
  await expect(rows).toHaveCount(40);
  await expect(rows.first()).toContainText('1000 copies');
  await expect(button('Show 261 more rows')).toBeAttached();
  await expectAccessible(page, 'leftovers-1300');
  await search.fill('sleep 1234');
  await expect(rows).toHaveText([/sleep 1234/]);
  await search.fill('');

  await button('Tick all').click();
  await button('End ticked…').click();
  await expect(dialog.getByText('Ends 1300 processes')).toBeInViewport();
  await expect(button('Show 293 more rows')).toBeAttached();
  await expect(button('End 1300 leftovers')).toBeInViewport();
  await page.screenshot({ path: 'test-results/screens/leftovers-confirm-1300.png' });
  await button('End 1300 leftovers').click();
  await expect(dialog).toContainText('Ended 1300 leftovers', { timeout: 120_000 });
  await button('Close').click();
  await expect(headline).toHaveText('Agents have left nothing running.');
});

test('the view says when an alarm holds, and when its figures are old, still to come, or from before a failed scan', async ({
  scene,
}) => {
  const claude = await startAgent(scene);
  await claude.devServer();
  await claude.quit();
  const { app, page, rows, visit, headline } = await openLeftovers(scene);
  await expect(rows).toHaveCount(1);

  const { latest: snapshot, send } = await takeOverPushes(app, page, 'snapshot');
  const alarm = 'gemini is on course to fill the memory in about 39 minutes';
  const withAlarm = (section) => (section.view === 'leftovers' ? { ...section, alarms: [alarm] } : section);
  await send({ sections: snapshot.sections.map(withAlarm) });
  await expect(page.getByText(alarm)).toBeVisible();
  await expectAccessible(page, 'leftovers-alarm');
  await visit('Overview');
  await expect(headline).toHaveText(`${alarm}.`);
  await expectAccessible(page, 'leftovers-alarm-overview');
  await visit('Leftovers');

  await send({ scanned_at: Date.now() - 600_000 });
  await expect(page.getByText('These figures are 10 minutes old')).toBeVisible();
  await send({ leftovers: null, scanned_at: null });
  await expect(page.locator('main')).toHaveText('Looking for what agents have left…');
  await send({ error: 'Too many open files.' });
  await expect(page.getByRole('alert')).toContainText(
    'Too many open files. Honk keeps trying, and shows the last',
  );
  await expect(rows).toHaveCount(1);
  await expectAccessible(page, 'leftovers-failed');
});
