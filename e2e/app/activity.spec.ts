import { mkdirSync, writeFileSync } from 'node:fs';
import { chooseFromMenu, expect, launchApp, resizeWindow, takeOverPushes, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';

/** More than one page of endings, of which only the oldest went wrong. */
function writeYesterdaysTrail(scene) {
  const noon = new Date().setHours(12, 0, 0, 0) - 86_400_000;
  const entries = Array.from({ length: 210 }, (_, index) => ({
    version: 1,
    time: new Date(noon + index * 1000).toISOString(),
    event: 'outcome',
    route: 'auto-clean',
    pid: 5000 + index,
    start_id: 'a',
    name: index === 0 ? 'stubborn' : 'vite',
    command: 'vite',
    pty_count: 0,
    reason: 'was left by claude',
    signal: 'SIGTERM',
    outcome: index === 0 ? 'survived' : 'ended',
  }));
  mkdirSync(scene.state, { recursive: true, mode: 0o700 });
  writeFileSync(
    `${scene.state}/watchdog-pty.log`,
    entries.map((each) => `${JSON.stringify(each)}\n`).join(''),
  );
}

test('Activity says who did what and why, by day, and can be filtered and searched', async ({ scene }) => {
  writeYesterdaysTrail(scene);
  const agent = await scene.holder('gemini', { masters: 9 });
  const { app, page, errors } = await launchApp(scene);
  await resizeWindow(app, 900, 600);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const rows = page.getByRole('main').getByRole('listitem');
  await chooseFromMenu(page, 'Snooze for an hour');
  await button('Activity').click();
  await expect(rows.filter({ hasText: 'Warning' })).toHaveText([/gemini/]);
  await scene.honk(['watchdog', 'pause']);
  await page.getByRole('navigation').getByRole('button', { name: 'End the pause' }).click();
  await scene.pty('clean', '--pid', agent.pid);
  await expect(page.getByRole('region', { name: 'Today' })).toContainText(
    /Ended gemini \(PID \d+\) You, from the command lineWhy: it holds 9/,
  );
  await expect(page.getByRole('heading', { level: 2 })).toHaveText(['Today', 'Yesterday']);

  await test.step('older rows', async () => {
    await expect(rows).toHaveCount(200);
    await page.getByRole('searchbox').fill('yesterday WARNING itself stubborn claude');
    await expect(rows).toHaveText([/stubborn .* was still there 3 s after it was asked to quit/]);
    await page.getByRole('searchbox').fill('nothing has this');
    await button('Show everything').click();
    await button('Show older').click();
    await expect(rows.last()).toContainText('stubborn');
    await expect(button('Show older')).toHaveCount(0);
  });

  await test.step('filters', async () => {
    await button('Pauses and snoozes').click();
    await expect(rows).toHaveText([
      /Ended the pause You, in the app/,
      /Paused until \d+:\d\d You, from the command line/,
      /Snoozed gemini \(PID \d+\) until \d+:\d\d You, in the app/,
    ]);
    await button('Problems').click();
    await expect(rows).toHaveText([/gemini/, /stubborn/]);
    await button('All').click();
    await page.getByRole('searchbox').fill('today');
    await expect(page.getByRole('heading', { level: 2 })).toHaveText(['Today']);
    await expectAccessible(page, 'activity');
  });
  expect(errors).toEqual([]);
});

test('Activity and Hung apps say when they are empty, out of date, or from before a failed scan', async ({
  scene,
}) => {
  const { app, page } = await launchApp(scene);
  const visit = (name) => page.getByRole('navigation').getByRole('button', { name }).click();
  await visit('Activity');
  await expect(page.getByText('Nothing has happened yet')).toBeVisible();

  const { send } = await takeOverPushes(app, page, 'snapshot');
  for (const view of ['Activity', 'Hung apps']) {
    await visit(view);
    await send({ scanned_at: Date.now() - 600_000 });
    await expect(page.getByText('a scan is overdue')).toBeVisible();
    await send({ error: 'Too many open files.' });
    await expect(page.getByRole('alert')).toContainText('the last scan failed: Too many open files.');
  }
});
