import { writeFileSync } from 'node:fs';
import { expect, needsLinuxDesktop, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';
import { openSessions, scriptAgent } from '../support/tasks-view.ts';

test('a session is still chosen, and as it was, after the app quits and reopens', async ({ scene, repo }) => {
  scene.env.SHELL = '/bin/bash';
  writeFileSync(`${scene.home}/.bash_profile`, 'export FROM_LOGIN=yes');
  const first = await openSessions(scene);
  await first.button('New task…').click();
  await first.field('Repository').fill(repo.root);
  await first.field('Short name').fill('fix-login');
  await first.field('Agent').selectOption('fake');
  await first.button('Create and start').click();
  await expect(first.screen).toContainText(/[$#]/);
  await first.page.keyboard.type('PS1=next:; echo "<b>$((6 * 7)) [$FROM_LOGIN|$ELECTRON_RUN_AS_NODE]"\n');
  await expect(first.screen).toContainText('<b>42 [yes|]next:');
  const before = await first.screen.innerText();
  await first.app.close();

  const second = await openSessions(scene);
  await expect.poll(() => second.screen.innerText()).toBe(before);
  await second.button('Stop…').click();
  await second.button('Stop task').click();
  await expect(second.row('fix-login')).toContainText('Stopped');
  expect([...first.errors, ...second.errors]).toEqual([]);
});

test('a terminal that is taken is watched, can be taken over, and comes back when it is let go', async ({
  scene,
  repo,
}) => {
  await repo.run('shared');
  const terminal = repo.attach('shared');
  await terminal.shows('$');
  const { page, pane, screen, row, button, type, window, errors } = await openSessions(scene);
  await row('shared').click();
  await expect(pane.getByRole('status')).toContainText(/You can only watch, since \S.* has the keyboard/);
  await type('echo unheard');
  terminal.type('echo size $(stty size)\r');
  await expect(screen).toContainText(/size \d+ \d+/);
  await expect(screen).not.toContainText('unheard');
  const [, rows] = /size (\d+) \d+/.exec(await screen.innerText());
  await expect(screen.locator('> div')).toHaveCount(Number(rows));
  await expectAccessible(page, 'tasks-taken');
  await button('Take over').click();
  await terminal.shows('took over');
  await expect(pane.getByRole('status')).toBeHidden();

  await window('setSize', 900, 600);
  await repo.attach('shared').shows('the Honk app');
  const second = repo.attach('shared', { flags: ['--force'] });
  await second.shows('$');
  await expect(pane).toContainText('You can only watch');
  second.type('seq 42\r');
  await expect(screen.getByText('42', { exact: true })).toBeInViewport();
  await expectAccessible(page, 'tasks-watching');

  const reply = pane.getByLabel('Reply');
  await reply.fill('Half a thought');
  second.type('\x11');
  await expect(pane.getByRole('status')).toBeHidden();
  await expect(screen).toContainText('42');
  await expect(reply).toBeFocused();
  await type('echo $((7 * 8))');
  await expect(screen).toContainText('56');
  expect(errors).toEqual([]);
});

test('the terminal follows a task that is restarted', async ({ scene, repo }) => {
  repo.configure(scriptAgent('counter', 'echo >> "$HOME/runs"; echo run $(wc -l < "$HOME/runs"); exec cat'));
  await repo.run('leaky', 'counter');
  const { screen, row, errors } = await openSessions(scene);
  await row('leaky').click();
  await expect(screen).toContainText('run 1');
  await repo.call('task.restart', { task: { slug: 'leaky' } });
  await expect(screen).toContainText('run 2');
  expect(errors).toEqual([]);
});

test('the keyboard and the context menu copy and paste', async ({ scene, repo }) => {
  needsLinuxDesktop();
  await repo.run('words');
  const { app, page, screen, row } = await openSessions(scene);
  const clipboard = () => app.evaluate((electron) => electron.clipboard.readText());
  await app.evaluate((electron) => electron.clipboard.writeText('stale'));
  // Playwright cannot reach into a native menu, so this keeps each one in place of showing it.
  const menus = await app.evaluateHandle(({ Menu }) => {
    const shown = [];
    Menu.prototype.popup = function () {
      shown.push(this);
    };
    return shown;
  });
  async function chooseFromContextMenu(label, { x, y }) {
    await page.mouse.click(x, y, { button: 'right' });
    await expect.poll(() => menus.evaluate((shown) => shown.length)).toBe(1);
    const wasEnabled = await menus.evaluate((shown, wanted) => {
      const item = shown.pop().items.find((each) => each.label === wanted);
      item.click();
      return item.enabled;
    }, label);
    expect(wasEnabled).toBe(true);
  }
  async function select(word) {
    const box = await screen.getByText(word, { exact: true }).boundingBox();
    const point = { x: box.x + 10, y: box.y + box.height / 2 };
    await page.mouse.dblclick(point.x, point.y);
    return point;
  }

  await row('words').click();
  await expect(screen).toContainText('$');
  await page.keyboard.type('printf "%s\\n" apple pear; exec sed "s/^/got:/"\n');
  await select('apple');
  await page.keyboard.press('Control+Shift+C');
  await expect.poll(clipboard).toBe('apple');
  await page.keyboard.press('Control+Shift+V');
  await page.keyboard.press('Enter');
  await expect(screen).toContainText('got:apple');

  const pear = await select('pear');
  await chooseFromContextMenu('Copy', pear);
  await expect.poll(clipboard).toBe('pear');
  await chooseFromContextMenu('Paste', pear);
  await expect(screen).toContainText('got:applepear');
  await page.keyboard.press('Shift+Enter');
  await expect(screen).toContainText('^[');
  await page.keyboard.press('Control+Shift+Tab');
  await expect(row('words')).toBeFocused();
});
