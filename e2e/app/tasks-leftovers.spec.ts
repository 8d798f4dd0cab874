import { answers } from '../support/agent.ts';
import { expect, test } from '../support/app.ts';
import { startDeafServer } from '../support/leftovers-view.ts';
import { expectAccessible } from '../support/screens.ts';
import { commitFile, openSessions, PUPPET_AGENT, startPuppet } from '../support/tasks-view.ts';

/** A running task, open in the app, with a server that will outlive its terminal. */
async function openTaskWithServer(scene, repo) {
  repo.configure(PUPPET_AGENT);
  const { worktree, order } = await startPuppet(scene, repo, 'cart');
  const server = await startDeafServer(scene, 'SIGHUP', (command) =>
    order(`${command} </dev/null >/dev/null 2>&1 3>&- &`),
  );
  const view = await openSessions(scene);
  await view.row('cart').click();
  return { ...view, worktree, server, choice: view.dialog.getByRole('checkbox', { name: /^Also end/ }) };
}

test('a plain Stop names the task’s server, leaves it, and then offers to end it', async ({
  scene,
  repo,
}) => {
  const { page, pane, dialog, button, choice, server } = await openTaskWithServer(scene, repo);
  await button('Stop…').click();
  await expect(choice).not.toBeChecked();
  await expect(dialog).toContainText(`PID ${server.pid} on port ${server.port}`);
  await expectAccessible(page, 'tasks-stop-leftovers');
  await button('Stop task').click();

  await expect(pane).toContainText(`Honk can end 1 leftover of this task, on port ${server.port}.`);
  expect(await answers(server.port)).toBe(true);
  await expectAccessible(page, 'tasks-stopped-leftovers');
  await button('End leftovers…').click();
  await expect(dialog).toContainText(`PID ${server.pid} on port ${server.port}`);
  await button('End leftovers').click();
  await expect.poll(() => answers(server.port)).toBe(false);
  await expect(button('Start')).toHaveAttribute('aria-disabled', 'false');
  await expect(pane.getByRole('alert')).toBeHidden();
});

test('Stop ends it when that is ticked', async ({ scene, repo }) => {
  const { pane, button, choice, server } = await openTaskWithServer(scene, repo);
  await button('Stop…').click();
  await choice.check();
  await button('Stop task').click();
  await expect(button('Start')).toHaveAttribute('aria-disabled', 'false');
  await expect(pane.getByRole('alert')).toBeHidden();
  expect(await answers(server.port)).toBe(false);
});

test('Merge of a stopped task names its server in a step, and ends it', async ({ scene, repo }) => {
  const { page, dialog, row, button, server, worktree } = await openTaskWithServer(scene, repo);
  await commitFile(repo, worktree, 'cart.txt', 'cart\n');
  await repo.agency(['stop', 'cart']);
  await expect(row('cart')).toContainText(`1 leftover · port ${server.port}`);
  await expect(button('End leftovers…')).toBeVisible();
  await button('Merge…').click();
  await expect(dialog).toContainText(`PID ${server.pid} on port ${server.port}`);
  await expectAccessible(page, 'tasks-merge-leftovers');
  expect(await answers(server.port)).toBe(true);
  await button('Merge').click();
  await expect(dialog).toContainText('Merged into main.');
  expect(await answers(server.port)).toBe(false);
});

test('Remove counts it as unfinished, until it is to end too', async ({ scene, repo }) => {
  const { page, dialog, button, choose, choice, server } = await openTaskWithServer(scene, repo);
  await repo.agency(['stop', 'cart']);
  await expect(button('Start')).toBeVisible();
  await choose('Remove…');
  await expect(button('Remove anyway')).toBeVisible();
  await expect(dialog).toContainText(`on port ${server.port}`);
  await expectAccessible(page, 'tasks-remove-leftovers');
  await choice.check();
  await expect(dialog).toContainText('It has no unmerged commit');
  await button('Remove').click();
  await expect(page.getByText('Removed 1-cart.')).toBeVisible();
  expect(await answers(server.port)).toBe(false);
});

test('Remove of a running task ends it when that is ticked', async ({ scene, repo }) => {
  const { page, dialog, button, choose, choice, server } = await openTaskWithServer(scene, repo);
  await choose('Remove…');
  await choice.check();
  await expect(dialog).toContainText('It has no unmerged commit');
  await button('Remove').click();
  await expect(page.getByText('Removed 1-cart.')).toBeVisible();
  expect(await answers(server.port)).toBe(false);
});
