import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '../support/app.ts';
import { isAlive } from '../support/scene.ts';
import { expectAccessible } from '../support/screens.ts';
import { openSessions, scriptAgent } from '../support/tasks-view.ts';

const PROMPT = 'Greet people by name\n\n-v "quoted" $(touch ran) <b>bold</b>';
const GREETER = `printf '%s\\n' "$1" > NOTES.md
sed -e 's/()/(name)/' -e "s/'Hello'/'Hello, ' + name/" greet.js > new.js && mv new.js greet.js
git add -A && git commit -qm 'Greet by name' && echo 'I have committed it.'
exec cat`;

test('a task goes from a prompt to a merge', async ({ scene, repo }) => {
  repo.configure(scriptAgent('greeter', GREETER));
  writeFileSync(`${repo.root}/greet.js`, "export function greet() {\n  return 'Hello';\n}\n");
  await repo.git(repo.root, 'add', '-A');
  await repo.git(repo.root, 'commit', '-qm', 'Greet');
  await repo.git(repo.root, 'branch', 'release');
  const { page, pane, dialog, screen, row, button, choose, field, window, errors } =
    await openSessions(scene);
  await expect(pane).toContainText('No tasks yet');
  await expectAccessible(page, 'tasks-none');

  await button('New task…').click();
  await field('Prompt').fill(PROMPT);
  await field('Repository').fill(repo.root);
  await expect(field('Base branch').locator('option')).toHaveText(['main', 'release']);
  await field('Agent').selectOption('greeter');
  await expectAccessible(page, 'tasks-new');
  await button('Create and start').dblclick();
  await expect(screen).toContainText('I have committed it.');
  await expect(row('')).toHaveText([/^Greet people by name .*1-greet-people-by-name/]);
  const worktree = `${repo.root}/.agency/worktrees/1-greet-people-by-name`;
  await expect(pane.getByRole('definition')).toHaveText([
    /^greeter · \d+ [kM]B$/,
    'agency/1-greet-people-by-name from main · 1 commit ahead',
    worktree,
  ]);
  await expectAccessible(page, 'tasks-terminal');

  await window('setSize', 720, 480);
  await expect(page.locator('.terminal-frame')).toBeInViewport({ ratio: 1 });
  await expect.poll(() => screen.locator('> div').count()).toBeLessThan(24);
  expect(await screen.locator('> div').count()).toBeGreaterThan(12);
  await expectAccessible(page, 'tasks-small');
  await window('setSize', 1080, 740);

  await button('Changes').click();
  await expect(page.getByRole('option')).toHaveText([/NOTES.md added \+3/, /greet.js +\+2 −2/]);
  const diff = page.getByRole('region', { name: 'Diff' });
  await expect(diff).toContainText('<b>bold</b>');
  await page.getByRole('listbox').press('ArrowDown');
  await expect(diff.locator('.diff-code-delete').last()).toHaveText("  return 'Hello';");
  await expect(diff.locator('.diff-code-insert').last()).toHaveText("  return 'Hello, ' + name;");
  await expectAccessible(page, 'tasks-changes');
  await button('Terminal').click();
  await button('Changes').click();
  await expect(diff.getByRole('heading')).toHaveText('greet.js');

  await button('Merge…').click();
  await expect(dialog).toContainText('It brings 1 commit, with changes to 2 files, and has no conflicts.');
  await expectAccessible(page, 'tasks-merge');
  await field('Squash into one commit').check();
  await expect(field('Commit message')).toHaveValue(/^Greet people by name/);
  await field('Commit message').fill('Say who is greeted');
  await button('Merge').click();
  await expect(dialog).toContainText('Merged into main.');
  await button('Close').click();
  await expect(row('')).toContainText('Merged');
  expect((await repo.git(repo.root, 'show', 'main:NOTES.md')).trim()).toBe(PROMPT);
  expect(await repo.git(repo.root, 'log', '-1', '--format=%s', 'main')).toBe('Say who is greeted');
  expect(readFileSync(`${repo.root}/greet.js`, 'utf8')).toContain("'Hello, ' + name");
  await expect(button('Merge again…')).toBeFocused();
  await expectAccessible(page, 'tasks-merged');

  await choose('Remove…');
  await expect(dialog).toContainText('It has no unmerged commit or uncommitted change.');
  await button('Remove').click();
  await expect(pane).toContainText('No tasks yet');
  expect(existsSync(worktree)).toBe(false);
  expect(errors).toEqual([]);
});

test('New task says what is wrong and what to do, and keeps the prompt', async ({ scene, repo }) => {
  mkdirSync(`${scene.home}/plain`);
  await repo.git(scene.home, 'init', '-q', 'unborn');
  const { page, dialog, row, button, field } = await openSessions(scene);
  await button('New task…').click();
  await field('Prompt').fill('Add search');
  await field('Title').fill('Search');
  await page.reload();
  await page.getByRole('navigation').getByRole('button', { name: 'Tasks' }).click();
  await button('New task…').click();
  await expect(field('Prompt')).toHaveValue('Add search');
  await expect(field('Title')).toHaveValue('Search');

  const problem = dialog.getByRole('alert');
  const sentences = {
    missing: /no folder .*\. [A-Z]/,
    plain: /not a git repository\. .*git init/,
    unborn: /no commits.*\. [A-Z]/,
  };
  for (const [folder, sentence] of Object.entries(sentences)) {
    await field('Repository').fill(`${scene.home}/${folder}`);
    await expect(problem).toHaveText(sentence);
    await expect(problem).not.toHaveText(/ENOENT|fatal/);
    await expect(button('Create and start')).toBeDisabled();
  }
  await field('Short name').fill('x'.repeat(300));
  await expect(problem.last()).toHaveText('Use at most 100 characters. This has 300.');
  await expectAccessible(page, 'tasks-new-problems');

  await field('Short name').fill('search');
  await field('Repository').fill('~/shop ');
  await field('Agent').selectOption('fake');
  await button('Save as draft').click();
  await expect(row('1-search')).toContainText('Draft');
  await button('New task…').click();
  await field('Short name').fill('search');
  await expect(problem).toHaveText('A task in this repository has this name. Choose another.');
});

test('Start shows progress and takes one click, and an agent that exits leaves its screen', async ({
  scene,
  repo,
}) => {
  repo.configure(scriptAgent('crash', 'echo run >> "$HOME/runs"; echo "Out of credit"; exit 3'));
  const gate = `${scene.home}/gate`;
  const hook = `#!/bin/sh\nuntil [ -e '${gate}' ] || [ ! -d '${scene.home}' ]; do sleep 0.05; done\n`;
  writeFileSync(`${repo.root}/.git/hooks/post-checkout`, hook, { mode: 0o755 });
  await repo.agency(['new', 'pay', '--agent', 'crash', '--prompt', 'Take cards.\n\nAnd <b>cash</b>.']);
  const { page, pane, screen, row, button } = await openSessions(scene);
  await row('pay').click();
  await expect(pane.getByLabel('Prompt')).toContainText('And <b>cash</b>.');
  await expectAccessible(page, 'tasks-draft');
  await button('Start').dblclick();
  await button('Starting…').click({ force: true });
  writeFileSync(gate, '');

  await expect(pane).toContainText('Failed, exit code 3');
  await expect(pane).toContainText('The screen as its agent left it.');
  await expect(screen).toContainText('Out of credit');
  await expect(pane.getByRole('alert')).toHaveCount(0);
  expect(readFileSync(`${scene.home}/runs`, 'utf8')).toBe('run\n');
  await expectAccessible(page, 'tasks-last-screen');
});

test('Force stop is offered only after a stop has failed', async ({ scene, repo }) => {
  repo.configure(scriptAgent('deaf', 'trap "" HUP TERM; echo "pid $$."; exec sleep 600'));
  await repo.run('stuck', 'deaf');
  const { page, pane, screen, row, button } = await openSessions(scene);
  await row('stuck').click();
  await expect(screen).toContainText(/pid \d+\./);
  const pid = Number(/\d+/.exec(await screen.innerText()));
  await scene.adopt(pid);
  await expect(button('Force stop…')).toBeHidden();
  await button('Stop…').click();
  await button('Stop task').click();
  await expect(button('Stopping…')).toBeVisible();
  await expect(button('Force stop…')).toBeVisible();
  await expect(pane.getByRole('alert')).not.toContainText('--force');
  expect(await isAlive(pid)).toBe(true);
  await expectAccessible(page, 'tasks-not-stopped');

  await button('Force stop…').click();
  await button('Force stop task').click();
  await expect(row('stuck')).toContainText('Stopped');
  await expect(pane.getByRole('alert')).toHaveCount(0);
  expect(await isAlive(pid)).toBe(false);
});

test('Merge and Remove lose nothing that was not shown', async ({ scene, repo }) => {
  const worktree = await repo.run('rename');
  await repo.agency(['stop', 'rename']);
  for (const folder of [repo.root, worktree]) {
    writeFileSync(`${folder}/name.txt`, `${folder}\n`);
    await repo.git(folder, 'add', 'name.txt');
    await repo.git(folder, 'commit', '-qm', 'Name it');
  }
  const { page, pane, dialog, row, button, choose } = await openSessions(scene);
  await row('rename').click();
  await button('Merge…').click();
  await expect(dialog.getByRole('alert')).toContainText('conflicts with main in name.txt');
  await expect(button('Merge')).toBeDisabled();
  await expectAccessible(page, 'tasks-conflict');
  await button('Cancel').click();

  await choose('Remove…');
  await expect(dialog.getByRole('listitem')).toHaveText([/1 commit/]);
  writeFileSync(`${worktree}/late.txt`, 'written while the question was open');
  await button('Remove anyway').click();
  await expect(pane.getByRole('alert')).toContainText('uncommitted');
  expect(existsSync(`${worktree}/late.txt`)).toBe(true);

  await button('Merge…').click();
  await expect(dialog).toContainText('Commit late.txt');
  await expect(button('Merge')).toBeDisabled();
  await button('Cancel').click();
  await choose('Remove…');
  await expect(dialog.getByRole('listitem')).toHaveCount(2);
  await expectAccessible(page, 'tasks-remove');
  await button('Remove anyway').click();
  await expect(pane).toContainText('No tasks yet');
  expect(existsSync(worktree)).toBe(false);

  await button('Removed (1)…').click();
  await expect(dialog.getByRole('listitem')).toHaveText([
    /1-rename.*shop · removed at .*Also keeps late.txt/,
  ]);
  await expectAccessible(page, 'tasks-removed');
  await button('Restore 1-rename').click();
  await expect(pane).toContainText('Restored.');
  expect(existsSync(`${worktree}/late.txt`)).toBe(true);
  await expect(button('Removed (1)…')).toBeHidden();

  await repo.git(worktree, 'merge', 'main').catch(() => {});
  await choose('Remove…');
  await expect(dialog.getByRole('alert')).toContainText(/a merge is unfinished.*conflicts in name.txt/);
  await expect(button('Remove')).toBeDisabled();
});

test('a huge change is drawn only as far as it is in view, and opens in an editor', async ({
  scene,
  repo,
}) => {
  const opened = `${scene.home}/opened`;
  mkdirSync(`${scene.home}/bin`);
  writeFileSync(`${scene.home}/bin/code`, `#!/bin/sh\nprintf %s "$1" > '${opened}'`, { mode: 0o755 });
  scene.env.SHELL = '/bin/bash';
  writeFileSync(`${scene.home}/.bash_profile`, 'PATH="$HOME/bin:$PATH"');
  const worktree = await repo.run('vendor');
  writeFileSync(`${worktree}/a-long.txt`, 'a line\n'.repeat(20_000));
  for (let number = 0; number < 1998; number++) writeFileSync(`${worktree}/file-${number}`, `${number}\n`);
  writeFileSync(`${worktree}/z-huge.txt`, 'ten bytes\n'.repeat(5_000_000));
  const { page, pane, row, button, choose } = await openSessions(scene);
  await row('vendor').click();
  await button('Changes').click();
  await expect(pane).toContainText(/2,?000 files changed/);
  await expect(page.locator('.diff-line').first()).toContainText('a line');
  expect(await page.getByRole('option').count()).toBeLessThan(100);
  expect(await page.locator('.diff-line').count()).toBeLessThan(500);

  await page.getByRole('listbox').press('End');
  await expect(pane).toContainText('Too large to show');
  await expectAccessible(page, 'tasks-huge');
  await choose('Open in editor');
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toBe(worktree);
});
