import { chooseFromMenu, expect, launchApp, test, watchTray } from '../support/app.ts';
import { isAlive } from '../support/scene.ts';
import { until } from '../support/until.ts';

async function askToEnd(scene, button) {
  scene.withoutDebugger();
  const { page } = await launchApp(scene);
  await (button ? page.getByRole('button', { name: button }).click() : chooseFromMenu(page, 'End…'));
  const dialog = page.getByRole('dialog');
  return { page, dialog, confirm: dialog.getByRole('button', { name: 'End process' }) };
}

test('Clean all says why it leaves an agent, before and after it ends another', async ({ scene }) => {
  const working = await scene.holder('claude', { masters: 9 });
  await scene.abandoned('gemini', { masters: 6 });
  const { dialog, confirm } = await askToEnd(scene, /^Clean all/);
  const leftAlone = dialog.getByRole('region', { name: 'Left alone' });
  await expect(leftAlone).toContainText(/claude.*left alone, since it may be in use: its input.*~/);
  await confirm.click();
  await expect(dialog).toContainText('Ended 1 process and freed 6 terminals');
  await expect(leftAlone).toContainText('claude');
  expect(await isAlive(working.pid)).toBe(true);
});

test('it says that an agent is in use, and asks again when a job starts meanwhile', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9 });
  const { page, dialog, confirm } = await askToEnd(scene);
  await expect(dialog).toContainText('It may be in use');
  const [job] = (await agent.more({ jobs: 1 })).children;
  await confirm.click();
  await expect(dialog.getByRole('alert')).toContainText(`(PID ${job}) would now end as well`);
  await expect(dialog.getByRole('button', { name: 'Cancel' })).toBeFocused();
  await page.screenshot({ path: 'test-results/screens/asked-again.png' });
  expect([await isAlive(job), scene.audit()]).toEqual([true, []]);
  await confirm.click();
  await expect(dialog).toContainText('Ended 1 process and freed 10 terminals');
});

test('a double-click hides no survivor, and one that exits later is said to have ended', async ({
  scene,
}) => {
  const agent = await scene.holder('gemini', { masters: 9, exitOnRequest: true });
  const { page, dialog, confirm } = await askToEnd(scene);
  await confirm.dblclick({ delay: 80 });
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('is still running 3 s after it was asked to end');
  await page.screenshot({ path: 'test-results/screens/survivor.png' });

  agent.finishExiting();
  await expect(dialog).toContainText('Ended 1 process and freed 9 terminals');
  await expect(dialog.getByRole('button')).toHaveText(['Close']);
  await dialog.getByRole('button').click();
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'You, in the app' })).toHaveText([
    /Ended gemini /,
  ]);
});

test('an impatient click on the same spot neither forces a survivor nor hides it', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9, ignoreSigterm: true });
  const { dialog, confirm } = await askToEnd(scene);
  const { x } = await confirm.boundingBox();
  await confirm.click();
  const force = dialog.getByRole('button', { name: 'Force quit' });
  const asItAppears = await dialog.evaluate(
    (element) =>
      new Promise((resolve) =>
        new MutationObserver(() => {
          const buttons = [...element.querySelectorAll('button')];
          if (element.textContent.includes('Force quit')) resolve(buttons.map(({ disabled }) => disabled));
        }).observe(element, { subtree: true, childList: true }),
      ),
  );
  expect(asItAppears).toEqual([true, true]);
  const box = await force.boundingBox();
  expect(box.x + box.width).toBeLessThan(x);

  await force.click();
  await expect(dialog).toContainText('was forced to quit');
  expect(await agent.exited).toEqual([null, 'SIGKILL']);
});

test('the second half of a slow double-click does not close a quick result', async ({ scene }) => {
  await scene.holder('gemini', { masters: 9 });
  const { page, dialog, confirm } = await askToEnd(scene);
  await confirm.click();
  await dialog.getByRole('button', { name: 'Close' }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(dialog).toContainText('has ended');
});

test('one that exits before the yes keeps its name', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9 });
  const { dialog, confirm } = await askToEnd(scene);
  await confirm.waitFor();
  agent.kill('SIGKILL');
  await agent.exited;
  await confirm.click();
  await expect(dialog).toContainText(`gemini PID ${agent.pid} is left alone, since it has already exited`);
});

test('a click in the tray replaces an unanswered question, and never borrows it', async ({ scene }) => {
  scene.withoutDebugger();
  const { app, page } = await launchApp(scene);
  const tray = await watchTray(app);
  const first = await scene.holder('devserver', { masters: 30 });
  const second = await scene.holder('otherserver', { masters: 20 });
  for (const name of ['devserver', 'otherserver']) {
    await tray.click(await until(async () => (await tray.labels()).find((label) => label.startsWith(name))));
    await expect(page.getByRole('dialog').getByRole('heading', { level: 2 })).toContainText(`End ${name}`);
  }
  await page.getByRole('button', { name: 'End process' }).click();
  await second.exited;
  expect(await isAlive(first.pid)).toBe(true);
});
