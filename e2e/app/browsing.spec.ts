import { chooseFromMenu, expect, launchApp, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';

test('a pause shows everywhere, a snooze leaves the badge, and Terminals keeps its place', async ({
  scene,
}) => {
  await scene.holder('gemini', { masters: 9 });
  await scene.holder('tmux', { jobs: 45 });
  const { page, errors } = await launchApp(scene);
  const tab = (name) => page.getByRole('navigation').getByRole('button', { name });

  await test.step('snooze', async () => {
    await expect(tab('Terminals')).toHaveText('Terminals1');
    await chooseFromMenu(page, 'Snooze for an hour');
    await expect(tab('Terminals')).toHaveText('Terminals');
    await chooseFromMenu(page, 'End the snooze');
    await expect(tab('Terminals')).toHaveText('Terminals1');
  });

  await test.step('pause', async () => {
    const pause = page.getByRole('region', { name: 'Pause' });
    await expect(tab('Pause for an hour')).toHaveAccessibleDescription(
      /^Holds back alerts and automatic actions/,
    );
    await tab('Pause for an hour').click();
    await expect(pause).toContainText(/Paused until \d+:\d\d.*nothing by itself; scans go on/);
    for (const view of ['Terminals', 'Hung apps', 'Tasks', 'Activity', 'Settings', 'Overview']) {
      await tab(view).click();
      await page.locator('main').evaluate((main) => main.scrollTo(0, main.scrollHeight));
      await expect(pause).toBeInViewport({ ratio: 1 });
    }
    await expectAccessible(page, 'paused');
    await pause.getByRole('button', { name: 'End the pause' }).click();
    await expect(pause).toHaveCount(0);
  });

  await test.step('search and sort', async () => {
    const firstRow = page.locator('[aria-rowindex="2"]');
    await tab('Terminals').click();
    await page.getByRole('button', { name: 'PID' }).click();
    await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
    await expect(firstRow).toHaveCount(0);
    // With the padding that panels share, rows would show above the sticky header.
    await expect(page.getByRole('grid')).toHaveCSS('padding', '0px');
    await page.getByRole('searchbox').fill('sleep');
    await expect(firstRow).toBeInViewport({ ratio: 1 });
    for (const view of ['Activity', 'Terminals']) await tab(view).click();
    await expect(page.getByRole('searchbox')).toHaveValue('sleep');
    await expect(page.getByRole('columnheader', { name: 'PID' })).toHaveAttribute('aria-sort', 'descending');

    await firstRow.click();
    await expect(page.getByRole('complementary')).toContainText(
      'No trend: Honk records only processes that own',
    );
    await expectAccessible(page, 'no-trend');
  });
  expect(errors).toEqual([]);
});
