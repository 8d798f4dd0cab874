import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isAlive } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test('gc says what it keeps, and restore lists it and brings it back', async ({ repo }) => {
  writeFileSync(`${repo.root}/.git/info/exclude`, '.env\n');
  const worktree = await repo.run('demo');
  await repo.agency(['stop', 'demo']);
  for (const name of ['.env', 'work']) writeFileSync(`${worktree}/${name}`, name);
  await repo.git(worktree, 'add', '.');
  await repo.git(worktree, 'commit', '-qm', 'Work');
  await repo.agency(['merge', 'demo'], { reject: true });

  await repo.git(repo.root, 'revert', '--no-edit', 'HEAD');
  expect((await repo.agency(['status'])).stdout).toMatch(/Stopped +demo +\[no longer all merged]/);
  expect((await repo.agency(['gc'])).stdout).toBe('0 merged tasks removed, 1 kept');
  await repo.git(repo.root, 'revert', '--no-edit', 'HEAD');

  expect(await repo.agency(['gc'])).toMatchObject({
    stdout: '1 demo Removed',
    stderr: expect.stringMatching(/30 days, with \.env.*honk agency restore 1-demo$/),
  });
  expect((await repo.agency(['restore'])).stdout).toMatch(/^1-demo {2}demo {2}\[removed .*; keeps \.env]$/);
  expect((await repo.agency(['restore', 'other'])).stderr).toContain('no removed task is called other');
  expect((await repo.agency(['restore', 'demo'])).stdout).toBe('1 demo Restored');
  expect([readFileSync(`${worktree}/.env`, 'utf8'), await repo.statusOf('demo')]).toEqual(['.env', 'merged']);
  expect(JSON.parse((await repo.agency(['restore', '--json'])).stdout).facts.removed).toEqual([]);
});

test('a host that is killed leaves the last screen', async ({ repo }) => {
  await repo.run('demo');
  const client = repo.attach('demo');
  await client.shows('$');
  client.type('echo answer-$((6 * 7))\r');
  const records = `${repo.root}/.git/agency`;
  const screens = () => readdirSync(records).filter((name) => name.endsWith('screen.json'));
  await until(() =>
    screens().some((name) => readFileSync(`${records}/${name}`, 'utf8').includes('answer-42')),
  );
  const host = await repo.hostPid();
  process.kill(host, 'SIGKILL');
  await until(async () => !(await isAlive(host)));
  expect((await repo.agency(['logs', 'demo'])).stdout).toContain('answer-42');
});

test('a task cannot be attached from one that is shown inside it', async ({ scene, repo }) => {
  for (const slug of ['one', 'two', 'three']) await repo.run(slug);
  const client = repo.attach('one', { cols: 200 });
  await client.shows('$');
  for (const slug of ['two', 'three']) {
    client.type(`${scene.cli.join(' ')} agency attach ${slug}\r`);
    await until(() => client.raw.split('Attached.').length > (slug === 'two' ? 2 : 3));
    client.type('echo "in $AGENCY_TASK_SLUG"\r');
    await client.shows(`in ${slug}`);
  }
  client.type(`${scene.cli.join(' ')} agency attach --force one\r`);
  await client.shows('being shown inside 1-one');
});

test('a removal that was confirmed lets an agent that ignores the hangup save its work', async ({ repo }) => {
  const script = 'trap "" HUP; trap "echo saved >.env; exit" TERM; touch .env; while :; do sleep 0.1; done';
  repo.configure(`[agents.slow]\ncommand = ${JSON.stringify(['sh', '-c', script])}`);
  writeFileSync(`${repo.root}/.git/info/exclude`, '.env\n');
  const worktree = await repo.run('demo', 'slow');
  await until(() => existsSync(`${worktree}/.env`));
  const task = { slug: 'demo' };
  await repo.call('task.remove', { task, force: true, accepted: await repo.call('task.risks', { task }) });
  await repo.call('task.restore', { task });
  expect(readFileSync(`${worktree}/.env`, 'utf8')).toBe('saved\n');
});

test('the host does not stop in the middle of a merge', async ({ scene, repo }) => {
  writeFileSync(`${scene.home}/.gitconfig`, '[user]\nname = test\nemail = test@example.invalid\n');
  const worktree = await repo.run('demo');
  await repo.agency(['stop', 'demo']);
  writeFileSync(`${worktree}/work`, 'work');
  await repo.git(worktree, 'add', '.');
  await repo.git(worktree, 'commit', '-qm', 'Work');
  const hook = '#!/bin/sh\ntouch ~/began; until [ -e ~/go ]; do sleep 0.1; done\n';
  writeFileSync(`${repo.root}/.git/hooks/pre-commit`, hook, { mode: 0o755 });

  const merge = repo.agency(['merge', 'demo', '--squash']);
  await until(() => existsSync(`${scene.home}/began`));
  const refused = await repo.agency(['daemon', 'stop']);
  writeFileSync(`${scene.home}/go`, '');
  expect(refused.stderr).toContain('in the middle of a merge');
  expect((await merge).stdout).toBe('1 demo Merged');
});
