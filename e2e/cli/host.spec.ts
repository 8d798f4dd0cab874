import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { callRpc } from '../../src-main/system/rpc-client.ts';
import { removeLiveFolder } from '../support/remove.ts';
import { isAlive } from '../support/scene.ts';
import { openTerminal } from '../support/terminal.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

const demo = { task: { slug: 'demo' } };

test('a user has one host, in every login, and after its sockets are deleted', async ({ scene, repo }) => {
  const withoutFolder = { env: { AGENCY_SOCKET: '' } };
  const inLogin = (name) => {
    mkdirSync(`${scene.home}/${name}`, { recursive: true });
    return { env: { AGENCY_SOCKET: '', XDG_RUNTIME_DIR: `${scene.home}/${name}` } };
  };
  const hostOf = async (login) =>
    JSON.parse((await repo.agency(['daemon', 'start', '--json'], login)).stdout).facts;
  scene.onClose(() => repo.agency(['daemon', 'stop'], withoutFolder));

  const first = await hostOf(inLogin('one'));
  const second = await hostOf(withoutFolder);
  await hostOf(inLogin('two'));
  const third = await callRpc(`${scene.home}/two/agency.sock`, 'daemon.status');
  expect([first.socket_path, second.pid, third.pid]).toEqual([
    `${scene.home}/one/agency.sock`,
    first.pid,
    first.pid,
  ]);

  const sockets = [first, second].map((host) => host.socket_path);
  for (const socket of sockets) rmSync(socket);
  await until(() => sockets.every(existsSync));
  expect((await hostOf(inLogin('one'))).pid).toBe(first.pid);

  // As at a logout, when one folder goes for good.
  for (const doomed of [`${scene.home}/one`, second.socket_path]) {
    await removeLiveFolder(doomed);
  }
  await until(() => existsSync(second.socket_path));
  expect((await hostOf(withoutFolder)).pid).toBe(first.pid);
});

test('an agent stays listed and within reach when its repository moves, or is deleted', async ({
  scene,
  repo,
}) => {
  await repo.run('demo');
  const moved = `${scene.home}/moved`;
  const from = async (cwd, ...args) => (await repo.agency(args, { cwd, reject: true })).stdout;
  renameSync(repo.root, moved);
  scene.onClose(() => mkdirSync(repo.root, { recursive: true }));
  expect(await from(scene.home, 'status', '--all')).toMatch(
    /shop \(moved or deleted\)\n.*\n1 +demo +Running/,
  );
  expect(await from(moved, 'status')).toMatch(/1 +demo +Running/);
  expect(await repo.git(`${moved}/.agency/worktrees/1-demo`, 'branch', '--show-current')).toBe(
    'agency/1-demo',
  );
  expect(await from(scene.home, 'status', '--all')).not.toContain('shop');

  rmSync(moved, { recursive: true });
  expect(await from(scene.home, 'stop', 'demo', '--repo', moved)).toBe('1 demo Stopped');
  expect(existsSync(moved)).toBe(false);
});

test('what an agent leaves running is named, never signalled, and holds up a merge and a removal', async ({
  scene,
  repo,
}) => {
  repo.configure(
    `[agents.messy]\ncommand = ["sh", "-c", "(trap '' HUP; exec sh -c 'echo $$ >~/left; exec sleep 600') & exec sh"]`,
  );
  await repo.run('demo', 'messy');
  const pid = await until(
    () => existsSync(`${scene.home}/left`) && Number(readFileSync(`${scene.home}/left`, 'utf8')),
  );
  await scene.adopt(pid);
  const named = `PID ${pid} (sleep 600)`;

  expect(await repo.agency(['stop', 'demo'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(named),
  });
  for (const method of ['task.stop', 'task.merge', 'task.remove']) {
    await expect(repo.call(method, demo)).rejects.toThrow(named);
  }
  expect(await repo.call('task.risks', { ...demo, caller_pid: pid })).toEqual([]);
  expect(await repo.agency(['rm', 'demo', '--force'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(named),
  });
  expect(await isAlive(pid)).toBe(true);
});

test('an agent is sent no signal that the audit trail cannot record', async ({ scene, repo }) => {
  repo.configure(`[agents.deaf]\ncommand = ["sh", "-c", "trap '' HUP TERM; echo ready; exec sleep 60"]`);
  await repo.run('demo', 'deaf');
  await until(async () => (await repo.call('task.screen', demo)).text.includes('ready'));
  mkdirSync(`${scene.state}/watchdog-pty.log`);
  await expect(repo.call('task.stop', { ...demo, force: true })).rejects.toThrow(
    'the audit trail cannot be written',
  );
  expect(await repo.statusOf('demo')).toBe('running');
  rmSync(`${scene.state}/watchdog-pty.log`, { recursive: true });
});

test('SSH_AUTH_SOCK follows the latest attach', async ({ repo }) => {
  await repo.agency(['run', 'demo', '--agent', 'fake'], { env: { SSH_AUTH_SOCK: '/first' } });
  const terminal = repo.attach('demo', { env: { SSH_AUTH_SOCK: '/second' } });
  await terminal.shows('$');
  terminal.type('readlink "$SSH_AUTH_SOCK"\r');
  await terminal.shows('/second');
  expect((await repo.agency(['attach', 'demo'])).stderr).toContain(
    `already attached by honk agency attach (PID ${terminal.child.pid}). Use --force`,
  );
});

test('a person gets plain words where a script gets those of the wire format', async ({ scene, repo }) => {
  await repo.run('demo');
  const onTerminal = (...words) =>
    openTerminal(scene, [...scene.cli, 'agency', ...words], { cwd: repo.root, cols: 200 });
  await onTerminal('start', 'demo').shows(
    /this task is already running\s+See it with: honk agency attach demo/,
  );
  expect((await repo.agency(['start', 'demo'])).stderr).toBe(
    'start failed: invalid transition: Running -> Running',
  );
  await onTerminal('status').shows(/^ID +NAME/);
  await onTerminal('status', 'demo').shows('fake (a plain shell, no agent)');
});
