import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '../support/app.ts';
import { expectAccessible } from '../support/screens.ts';
import { commitFile, heardBy, listenerAgent, openSessions, scriptAgent } from '../support/tasks-view.ts';

const ask = (repo, worktree) =>
  repo.agency(['hook', 'needs_you'], { env: { AGENCY_WORKTREE_PATH: worktree } });

test('a reply is sent once, is kept while the agent asks something, and resumes one that has stopped', async ({
  scene,
  repo,
}) => {
  repo.configure(listenerAgent(scene));
  const worktree = await repo.run('chat', 'listener');
  const { page, pane, screen, row, button } = await openSessions(scene);
  const reply = pane.getByLabel('Reply');
  await row('chat').click();
  await expect(screen).toContainText('Ready.');
  await page.locator('.xterm').click();
  await page.keyboard.press('Control+Tab');
  await expect(reply).toBeFocused();
  await page.keyboard.type('Add a test\n');
  await expect(reply).toHaveValue('');
  await expect.poll(heardBy(scene)).toBe('Add a test\n');

  await ask(repo, worktree);
  await expect(row('chat')).toContainText('Needs you');
  await reply.fill('Use tabs');
  await button('Send').click();
  await expect(pane.getByRole('alert')).toContainText('asking you something');
  await expect(reply).toHaveValue('Use tabs');
  await expectAccessible(page, 'steer-reply-refused');
  await button('Send anyway').click();
  await expect(reply).toHaveValue('');

  await repo.agency(['stop', 'chat']);
  await reply.fill('Go on');
  await button('Start and send').click();
  await expect.poll(heardBy(scene)).toBe('Add a test\nUse tabs\nGo on\n');
});

test('comments on lines outlast a change of task and a refusal, and reach the agent as one prompt', async ({
  scene,
  repo,
}) => {
  repo.configure(listenerAgent(scene));
  await commitFile(repo, repo.root, 'price.js', 'const tax = 0.2;\nexport const price = 10;\n');
  const worktree = await repo.run('price', 'listener');
  await repo.agency(['new', 'other']);
  writeFileSync(`${worktree}/price.js`, 'const tax = 0.2;\nexport const price = 12;\n');
  const { page, pane, dialog, screen, row, button, type, window, errors } = await openSessions(scene);
  await row('price').click();
  await button('Changes').click();
  await button('Comment on line 2').click();
  await page.keyboard.type('Why 12?');
  await page.getByRole('group', { name: 'Changed lines' }).press('Enter');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.keyboard.type('Keep this one.');
  await expectAccessible(page, 'steer-comments');
  await window('setSize', 900, 600);
  await row('other').click();
  await row('price').click();
  await button('Changes').click();
  await expect(pane.getByLabel('Comment on price.js:2', { exact: true })).toHaveValue('Why 12?');
  await expectAccessible(page, 'steer-comments-small');

  await ask(repo, worktree);
  await button('Send 2 comments…').click();
  await expectAccessible(page, 'steer-review');
  await button('Send').click();
  await expect(pane.getByRole('alert')).toContainText('asking you something');
  await button('Needs you').click();
  await expect(screen).toContainText('Ready.');
  await type('yes');
  writeFileSync(`${worktree}/price.js`, 'export const price = 14;\n');
  await button('Changes').click();
  await button('Send 2 comments…').click();
  await expect(dialog).toContainText('export const price = 12;');
  await button('Send').click();
  await expect.poll(heardBy(scene)).toContain('price.js:2\n> export const price = 12;\nWhy 12?\n');
  await expect
    .poll(heardBy(scene))
    .toContain('price.js, removed line 2\n> export const price = 10;\nKeep this one.\n');
  await expect(screen).toBeVisible();
  await button('Changes').click();
  await expect(pane).toContainText('Click a line’s number to comment');
  expect(errors).toEqual([]);
});

test('each discard can be undone, also after the window has been closed', async ({ scene, repo }) => {
  await commitFile(repo, repo.root, 'a.txt', 'before\n');
  const worktree = await repo.run('edit');
  writeFileSync(`${worktree}/a.txt`, 'after\n');
  writeFileSync(`${worktree}/b.txt`, 'new\n');
  const { page, pane, row, button } = await openSessions(scene);
  await row('edit').click();
  await button('Changes').click();
  await button('Discard changes').click();
  await expect(page.getByRole('option')).toHaveText([/b.txt/]);
  await expectAccessible(page, 'steer-discarded');
  await button('Discard changes').click();
  await expect(pane).toContainText('No changes');
  expect([readFileSync(`${worktree}/a.txt`, 'utf8'), existsSync(`${worktree}/b.txt`)]).toEqual([
    'before\n',
    false,
  ]);

  await page.reload();
  await page.getByRole('navigation').getByRole('button', { name: 'Tasks' }).click();
  await button('Changes').click();
  await button('Undo').click();
  await expect(pane).toContainText('Discarded the changes to a.txt.');
  await button('Undo').click();
  await expect(page.getByRole('option')).toHaveCount(2);
  expect(['a', 'b'].map((name) => readFileSync(`${worktree}/${name}.txt`, 'utf8'))).toEqual([
    'after\n',
    'new\n',
  ]);
});

test('a task’s prompt, agent, flags and base are changed, and it starts afresh and after a merge', async ({
  scene,
  repo,
}) => {
  const teller = (name) => scriptAgent(name, `printf '${name} got'; printf ' [%s]' "$@"; echo; exec cat`);
  repo.configure(teller('first') + teller('second'));
  await repo.git(repo.root, 'branch', 'release');
  await repo.agency(['new', 'job', '--agent', 'first', '--prompt', 'Old prompt']);
  const { page, pane, dialog, screen, row, button, field, choose, window } = await openSessions(scene);
  await window('setSize', 900, 600);
  await row('job').click();
  await choose('Edit task…');
  await expect(field('Prompt')).toHaveValue('Old prompt');
  await field('Prompt').fill('New prompt');
  await page.keyboard.press('Escape');
  await choose('Edit task…');
  await expect(field('Prompt')).toHaveValue('New prompt');
  await field('Agent’s flags').fill('--name "two');
  await expect(button('Save')).toBeDisabled();
  await field('Agent’s flags').fill('--name "two words"');
  await field('Agent').selectOption('second');
  await field('Base branch').selectOption('release');
  await expectAccessible(page, 'steer-edit');
  await button('Save').click();
  await expect(pane).toContainText('from release');
  await button('Start').click();
  await expect(screen).toContainText('second got [--name] [two words] [New prompt]');

  await choose('Edit task…');
  await expect(field('Agent’s flags')).toHaveValue("--name 'two words'");
  await field('Prompt').fill('Third prompt');
  await button('Save').click();
  await expect(pane).toContainText('when it is started afresh');
  await button('Stop…').click();
  await button('Stop task').click();
  await expect(button('Start')).toHaveAttribute('aria-disabled', 'false');
  await choose('Start afresh…');
  await button('Start afresh').click();
  await expect(screen).toContainText('[Third prompt]');

  writeFileSync(`${repo.root}/.agency/worktrees/1-job/job.txt`, 'done\n');
  await button('Merge…').click();
  await button('Merge').click();
  await expect(dialog).toContainText('Merged into release.');
  await button('Close').click();
  await button('Start again').click();
  await expect(button('Stop…')).toBeVisible();
});

test('only an installed agent starts, those come first, and the last one is remembered', async ({
  scene,
  repo,
}) => {
  writeFileSync(`${repo.root}/own-agent`, '#!/bin/sh\necho "own agent $1"; exec cat\n', { mode: 0o755 });
  await repo.git(repo.root, 'add', 'own-agent');
  await repo.git(repo.root, 'commit', '-qm', 'Add an agent');
  repo.configure('[agents.lost]\ncommand = ["no-such-agent"]\n[agents.own]\ncommand = ["./own-agent"]\n');
  const first = await openSessions(scene);
  const agent = first.field('Agent');
  await first.button('New task…').click();
  await first.field('Prompt').fill('Add search');
  await first.field('Repository').fill(repo.root);
  await agent.selectOption('lost');
  await expect(agent.locator('> :last-child')).toHaveAttribute('label', 'Not installed');
  await expect(agent.locator('> option[value="own"], optgroup > option[value="lost"]')).toHaveCount(2);
  await expect(first.dialog.getByRole('alert')).toContainText('cannot find this agent’s program');
  await expect(first.button('Create and start')).toBeDisabled();
  await first.field('Prompt').press('Control+Enter');
  await expectAccessible(first.page, 'steer-not-installed');
  await agent.selectOption('own');
  await first.field('Agent’s flags').fill('--fast');
  await first.button('Create and start').click();
  await expect(first.screen).toContainText('own agent --fast');
  await expect(first.row('')).toHaveCount(1);
  await first.app.close();

  const second = await openSessions(scene);
  await second.button('New task…').click();
  await expect(second.field('Agent')).toHaveValue('own');
});

test('one button resumes what was running when the host died, and the offer can be turned down', async ({
  scene,
  repo,
}) => {
  async function killHost() {
    process.kill(await repo.hostPid(), 'SIGKILL');
    await expect.poll(() => repo.hostPid().catch(() => null)).toBeNull();
  }
  for (const slug of ['one', 'two', 'rested']) await repo.run(slug);
  await repo.agency(['stop', 'rested']);
  await killHost();
  const { page, row, button } = await openSessions(scene);
  const main = page.getByRole('main');
  await expect(row('')).toHaveText([/Interrupted/, /Interrupted/, /Stopped/]);
  await expectAccessible(page, 'steer-recovery');
  await button('Overview').click();
  await expect(main).toContainText('2 tasks were running');
  await expectAccessible(page, 'steer-recovery-overview');
  await button('Resume').click();
  await expect(main).not.toContainText('were running');
  await page.getByRole('navigation').getByRole('button', { name: 'Tasks' }).click();
  await expect(row('')).toHaveText([/Running|Idle/, /Running|Idle/, /Stopped/]);

  await killHost();
  await button('Leave stopped').click();
  await expect(row('')).toHaveText([/Stopped/, /Stopped/, /Stopped/]);
  await expect(button('Resume')).toBeHidden();
});
