import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { answers } from '../support/agent.ts';
import { expect, test } from '../support/app.ts';
import { startDeafServer } from '../support/leftovers-view.ts';
import { expectAccessible } from '../support/screens.ts';
import {
  commitFile,
  heardBy,
  listenerAgent,
  openSessions,
  PUPPET_AGENT,
  startPuppet,
  watchBrowser,
} from '../support/tasks-view.ts';

/** A check that goes on until the test writes its exit code into ~/verdict. */
const GATED_CHECK = `[worktree]
check = 'echo "3 tests ran"; until [ -s ~/verdict ]; do sleep 0.05; done; exit $(cat ~/verdict)'
`;

const stepsIn = (dialog) => dialog.locator('.steps > li > p');

test('a task with uncommitted work, a running server and a conflict reaches main with no outside shell', async ({
  scene,
  repo,
}) => {
  repo.configure(PUPPET_AGENT + GATED_CHECK);
  await commitFile(repo, repo.root, 'price.txt', 'price: 10\n');
  const { worktree, order, hook } = await startPuppet(scene, repo, 'cart');
  const server = await startDeafServer(scene, 'SIGHUP', (command) =>
    order(`echo 'price: 12' > price.txt; echo cart > cart.txt; ${command} </dev/null >/dev/null 2>&1 3>&- &`),
  );
  await hook('done');
  await commitFile(repo, repo.root, 'price.txt', 'price: 11\n');
  const { app, page, pane, dialog, screen, row, button, field, type, window, errors } =
    await openSessions(scene);
  const opened = await watchBrowser(app);
  await window('setSize', 900, 600);
  await expect(row('cart')).toContainText(`Conflicts · 1 commit behind · port ${server.port}`);
  await row('cart').click();
  await pane.getByRole('link', { name: `localhost:${server.port}` }).click();
  await expect.poll(opened).toEqual([`http://localhost:${server.port}/`]);
  await expectAccessible(page, 'finish-conflict');

  await button('Merge…').click();
  await expect(dialog.getByRole('alert')).toContainText('conflicts with main in price.txt');
  await expect(button('Merge')).toBeDisabled();
  await expectAccessible(page, 'finish-obstacle');
  await dialog.getByRole('button', { name: 'Resolve it in a shell' }).click();
  await expect(pane).toContainText('A merge has stopped at a conflict in price.txt.');
  await expect(pane).toContainText('uncommitted work was committed first');
  await expect(screen).toContainText(/[$#]/);
  await type('cat price.txt');
  await expect(screen).toContainText('<<<<<<<');
  await expectAccessible(page, 'finish-shell');
  await button('Finish sync').click();
  await expect(pane.getByRole('alert')).toContainText('conflict markers');
  await type('echo "price: 13" > price.txt; echo resolved $?');
  await expect(screen).toContainText('resolved 0');
  await button('Finish sync').click();
  await expect(pane).toContainText('Finished the sync.');
  await expect(row('cart')).not.toContainText('Conflicts');
  await type('echo tax > tax.txt; echo taxed $?');
  await expect(screen).toContainText('taxed 0');

  await button('Merge…').click();
  await expect(stepsIn(dialog)).toHaveText([
    'Stop its agent',
    'End what it leaves running',
    /^Commit .*tax.txt/,
    /^Check with echo/,
    'Merge into main',
  ]);
  await expect(dialog).toContainText(`PID ${server.pid} on port ${server.port}`);
  await field('Commit message').fill('Add the tax');
  await expectAccessible(page, 'finish-plan');
  await button('Merge').click();
  await expect(stepsIn(dialog)).toHaveText([/Done$/, /Done$/, /Done$/, /Running…$/, /Waiting$/]);
  await expect(dialog.getByRole('group', { name: /^Output of: Check/ })).toHaveText('3 tests ran');
  await expectAccessible(page, 'finish-progress');
  await button('Hide').click();
  await button('Merging…').click();
  writeFileSync(`${scene.home}/verdict`, '0');
  await expect(dialog).toContainText('Merged into main.');
  await expect(stepsIn(dialog)).toHaveText(Array(5).fill(/Done$/));
  await expectAccessible(page, 'finish-merged');

  const files = ['price', 'cart', 'tax'].map((name) => readFileSync(`${repo.root}/${name}.txt`, 'utf8'));
  expect(files).toEqual(['price: 13\n', 'cart\n', 'tax\n']);
  expect(await repo.git(repo.root, 'log', '-1', '--format=%s', 'main')).toBe('Add the tax');
  expect(await repo.git(worktree, 'status', '--porcelain')).toBe('');
  expect(await answers(server.port)).toBe(false);
  expect(errors).toEqual([]);
});

test('a missing identity stops nothing, a check can be cancelled, and one that fails goes to the agent', async ({
  scene,
  repo,
}) => {
  repo.configure(listenerAgent(scene) + GATED_CHECK);
  const worktree = await repo.run('tax', 'listener');
  writeFileSync(`${worktree}/tax.txt`, 'tax\n');
  const { page, dialog, row, button, field } = await openSessions(scene);
  const settings = `${scene.home}/.gitconfig`;
  const identity = readFileSync(settings);
  writeFileSync(settings, '[user]\nuseConfigOnly = true\n');
  await row('tax').click();
  await button('Merge…').click();
  await expect(dialog.getByRole('alert')).toContainText(/user.name.*Open a shell here/);
  await expect(button('Merge')).toBeDisabled();
  expect(['running', 'idle']).toContain(await repo.statusOf('tax'));
  await field('Commit message').fill('Charge tax');
  await page.keyboard.press('Escape');

  writeFileSync(settings, identity);
  await button('Merge…').click();
  await expect(field('Commit message')).toHaveValue('Charge tax');
  await button('Merge').click();
  await button('Cancel the merge').click();
  await expect(dialog.getByRole('alert')).toContainText('cancelled');
  await expect(button('Ask the agent to fix it')).toBeHidden();

  writeFileSync(`${scene.home}/verdict`, '1');
  await button('Try again…').click();
  await button('Merge').click();
  await expect(stepsIn(dialog)).toHaveText([/^Check.*Failed$/, /^Merge.*Not run$/]);
  await expectAccessible(page, 'finish-check-failed');
  await button('Ask the agent to fix it').click();
  await expect.poll(heardBy(scene)).toMatch(/fails\. Make it pass[^]*3 tests ran/);
  expect(existsSync(`${repo.root}/tax.txt`)).toBe(false);
});

test('a sync can rebase, be aborted, and have its conflict handed to the agent', async ({ scene, repo }) => {
  repo.configure(listenerAgent(scene));
  const worktree = await repo.run('price', 'listener');
  await commitFile(repo, worktree, 'price.txt', 'price: 12\n');
  await commitFile(repo, repo.root, 'other.txt', 'other\n');
  const { page, pane, dialog, screen, row, button, choose } = await openSessions(scene);
  await row('price').click();
  await expect(screen).toContainText('Ready.');
  await choose('Sync with main…');
  await expect(dialog).toContainText('It gets 1 commit from main');
  await dialog.getByLabel('Rebase the task onto main').check();
  await expectAccessible(page, 'finish-sync');
  await button('Sync').click();
  await expect(pane).toContainText('It is up to date with main.');
  expect(await repo.git(worktree, 'log', '--format=%s')).toBe('Write price.txt\nWrite other.txt\nBegin');

  await commitFile(repo, repo.root, 'price.txt', 'price: 11\n');
  await choose('Sync with main…');
  await expect(dialog).toContainText('Expect a conflict in price.txt');
  await button('Sync').click();
  await button('Abort sync…').click();
  await button('Abort sync').click();
  await expect(pane).toContainText('It conflicts with main in price.txt.');
  expect(readFileSync(`${worktree}/price.txt`, 'utf8')).toBe('price: 12\n');

  await button('Ask the agent to resolve it').click();
  await expect(pane).toContainText('The agent has been asked to resolve it.');
  await expect.poll(heardBy(scene)).toContain('price.txt');
  expect(readFileSync(`${worktree}/price.txt`, 'utf8')).toContain('<<<<<<<');
});

test('work is committed and pushed, and its pull request is a link', async ({ scene, repo }) => {
  const address = 'https://forge.invalid/shop/pull/7';
  mkdirSync(`${scene.home}/bin`);
  writeFileSync(`${scene.home}/bin/gh`, `#!/bin/sh\ncat > /dev/null; echo ${address}`, { mode: 0o755 });
  scene.env.SHELL = '/bin/bash';
  writeFileSync(`${scene.home}/.bash_profile`, 'PATH="$HOME/bin:$PATH"');
  const worktree = await repo.run('tax');
  writeFileSync(`${worktree}/tax.txt`, 'tax\n');
  const { app, page, pane, dialog, row, button, field, choose } = await openSessions(scene);
  const opened = await watchBrowser(app);
  await row('tax').click();
  await pane.getByRole('button', { name: 'More for this task' }).click();
  await expectAccessible(page, 'finish-menu');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('It has uncommitted changes to 1 file.');
  await field('Commit message').fill('Charge tax');
  await expectAccessible(page, 'finish-commit');
  await button('Commit').click();
  await expect(pane).toContainText('1 commit ahead');

  await choose('Push…');
  await expect(dialog.getByRole('alert')).toContainText('remote');
  await button('Cancel').click();
  const remote = `${scene.home}/remote.git`;
  await repo.git(scene.home, 'init', '-q', '--bare', remote);
  await repo.git(repo.root, 'remote', 'add', 'origin', remote);
  await repo.git(repo.root, 'push', '-q', 'origin', 'main');
  await choose('Push…');
  await field('Open a pull request into main').check();
  await expectAccessible(page, 'finish-push');
  await button('Push').click();
  await pane.getByRole('link', { name: address }).click();
  await expectAccessible(page, 'finish-pushed');
  expect(await repo.git(remote, 'log', '-1', '--format=%s', 'agency/1-tax')).toBe('Charge tax');

  const refusal = await page.evaluate(
    (url) => window.honk.request('openInBrowser', url),
    `file://${worktree}/tax.txt`,
  );
  expect(refusal).toEqual({ error: expect.stringContaining('malformed') });
  expect(await opened()).toEqual([address]);
});
