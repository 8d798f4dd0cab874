import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { callRpc } from '../../src-main/system/rpc-client.ts';
import { createRpcServer } from '../../src-main/system/rpc-server.ts';
import { expect, test } from '../support/test.ts';

const brief = ({ id, slug, title, status }) => ({ id, slug, title, status });

/** A real host behind the first release's handshake, with only those of its methods that are safe to rely on. */
async function asFirstRelease(scene, repo) {
  const socket = `${scene.home}/old.sock`;
  const forward = (method, params) => callRpc(repo.socket, method, params, 60_000);
  const server = createRpcServer({
    'daemon.status': async () => ({ version: '0.1.0', pid: await repo.hostPid(), socket_path: socket }),
    'task.start': async (params) => brief(await forward('task.start', params)),
    'task.stop': async (params) => brief(await forward('task.stop', params)),
    'host.projects': async () =>
      (await forward('host.projects')).map(({ root, tasks }) => ({ root, tasks: tasks.map(brief) })),
  });
  await once(server.listen(socket), 'listening');
  scene.onClose(() => server.close());
  return (args, env) => repo.agency(args, { env: { AGENCY_SOCKET: socket, ...env } });
}

test('a host of the first release keeps its agents, while their tasks go on to a merge', async ({
  scene,
  repo,
}) => {
  const worktree = await repo.run('demo');
  const agency = await asFirstRelease(scene, repo);
  writeFileSync(`${worktree}/work.txt`, 'work');
  await repo.git(worktree, 'add', '.');
  await repo.git(worktree, 'commit', '-qm', 'Work');

  expect((await agency(['status'])).stdout).toMatch(/1 +demo +Running/);
  expect((await agency(['logs', 'demo'])).stderr).toContain('Attach to see it');
  expect(await agency(['hook', 'done'], { AGENCY_WORKTREE_PATH: worktree })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('of an earlier release'),
  });
  expect(await agency(['run', 'next', '--agent', 'fake', '--prompt', 'Go on'])).toMatchObject({
    stdout: '2 next Running',
    stderr: expect.stringContaining('The agent was not given the prompt'),
  });

  expect((await agency(['merge', 'demo'])).stderr).toContain('its agent is running');
  expect((await agency(['rm', 'demo'])).stderr).toContain('it is running');
  expect((await agency(['stop', 'demo'])).stdout).toBe('1 demo Stopped');
  expect((await agency(['merge', 'demo'])).stdout).toBe('1 demo Merged');
  expect((await agency(['gc'])).stdout).toBe('1 demo Removed');
  expect([existsSync(`${repo.root}/work.txt`), existsSync(worktree)]).toEqual([true, false]);
  expect(await repo.statusOf('next')).toBe('running');
});

test('a host whose removal could not be undone is not asked to remove', async ({ scene, repo }) => {
  await repo.agency(['new', 'demo', '--prompt', 'Keep me']);
  const socket = `${scene.home}/old.sock`;
  const server = createRpcServer({
    'daemon.status': async () => ({ ...(await repo.call('daemon.status')), protocol: 2 }),
    'host.running': () => [],
  });
  await once(server.listen(socket), 'listening');
  scene.onClose(() => server.close());
  const agency = async (...args) => (await repo.agency(args, { env: { AGENCY_SOCKET: socket } })).stdout;
  expect([await agency('rm', 'demo'), await agency('restore', 'demo')]).toEqual([
    '1 demo Removed',
    '1 demo Restored',
  ]);
});
