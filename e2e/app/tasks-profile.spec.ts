import { readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, needsLinuxDesktop, test } from '../support/app.ts';
import { openSessions, scriptAgent } from '../support/tasks-view.ts';

test.beforeEach(needsLinuxDesktop);

test('a profile that hangs is run once, gets no descriptor of the app’s, and is named when an agent is missing', async ({
  scene,
  repo,
}) => {
  scene.env.SHELL = '/bin/bash';
  await execa('mkfifo', [`${scene.home}/never`]);
  const profile = 'echo run >> ~/runs; ls -l /proc/self/fd/ > ~/held; read -r answer <> ~/never';
  writeFileSync(`${scene.home}/.bash_profile`, profile);
  repo.configure(`${scriptAgent('greeter', 'echo hello; exec cat')}[agents.lost]\ncommand = ["my-agent"]\n`);
  const { pane, screen, button, field } = await openSessions(scene);
  await button('New task…').click();
  await field('Repository').fill(repo.root);
  await expect(field('Agent')).toHaveText('Looking…');
  await field('Prompt').fill('Greet');
  await field('Agent').selectOption('greeter', { timeout: 30_000 });
  await button('Create and start').click();
  await expect(screen).toContainText('hello');
  expect(readFileSync(`${scene.home}/runs`, 'utf8')).toBe('run\n');
  const inherited = readFileSync(`${scene.home}/held`, 'utf8').match(
    / ([3-9]|\d\d+) -> (?!\/dev\/null|\/proc\/).*/g,
  );
  expect(inherited).toBeNull();

  await button('New task…').click();
  await field('Prompt').fill('Get lost');
  await field('Agent').selectOption('lost');
  await button('Save as draft').click();
  await button('Start').click();
  await expect(pane).toContainText(/The program my-agent was not found.*profile failed or took too long/);
});
