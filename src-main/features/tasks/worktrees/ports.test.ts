import { once } from 'node:events';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { claimPorts } from './ports.ts';
import { prepareVisit } from './visit.ts';

test('tasks that start at once get blocks of their own, and keep them', async () => {
  const { worked } = makeRepository();
  const tasks = [await worked('one'), await worked('two'), await worked('three')];
  const ports = await Promise.all(tasks.map(claimPorts));
  expect(new Set(ports.map((port) => Math.floor(port / 10))).size).toBe(3);
  expect(await Promise.all(tasks.map(claimPorts))).toEqual(ports);
});

test('a block is given again once its task is gone, unless one of its ports is in use', async () => {
  const { worked, home } = makeRepository();
  const first = await worked('first');
  const port = await claimPorts(first);
  renameSync(worktreeOf(first), `${home}/away`);
  const server = createServer().listen(port + 9, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  expect(await claimPorts(await worked('second'))).not.toBe(port);
  await once(server.close(), 'close');
  expect(await claimPorts(await worked('third'))).toBe(port);

  renameSync(`${home}/away`, worktreeOf(first));
  expect(await claimPorts(first)).not.toBe(port);
});

test('the settings add variables with the task’s ports, and replace none of Honk’s', async () => {
  const { worked, root, home } = makeRepository();
  const task = await worked('demo');
  mkdirSync(`${home}/.config/agency`, { recursive: true });
  writeFileSync(`${home}/.config/agency/config.toml`, 'worktree.env = { PORT = "1", DEBUG = 1 }');
  writeFileSync(
    `${root}/.agency/config.toml`,
    'worktree.env = { PORT = "{port}", API = "http://localhost:{port+1}", AGENCY_TASK_SLUG = "x" }',
  );
  const { env } = await prepareVisit(task, { PORT: '3000', AGENCY_TASK: 'Another task’s' });
  const port = Number(env.AGENCY_PORT);
  expect(env).toMatchObject({
    PORT: `${port}`,
    API: `http://localhost:${port + 1}`,
    DEBUG: '1',
    AGENCY_TASK_SLUG: 'demo',
    AGENCY_TASK: '',
  });
});

test('a value may name variables, and a port that is not the task’s is refused', async () => {
  const { worked, root } = makeRepository();
  const task = await worked('demo');
  const envWith = async (table) => {
    writeFileSync(`${root}/.agency/config.toml`, `[worktree.env]\n${table}`);
    return (await prepareVisit(task, { PATH: '/bin' })).env;
  };
  const env = await envWith(
    'PATH = "bin:$PATH"\nPORT = "{ PORT + 2 }"\nURL = "${PORT}/$AGENCY_TASK_SLUG"\nKEY = "pa$$word$constructor"',
  );
  expect(env).toMatchObject({
    PATH: 'bin:/bin',
    URL: `${Number(env.AGENCY_PORT) + 2}/demo`,
    KEY: 'pa$$word$constructor',
  });
  await expect(envWith('PORT = "{port+10}"')).rejects.toThrow('no port past {port+9}');
});
