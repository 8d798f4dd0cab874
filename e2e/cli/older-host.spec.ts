import { once } from 'node:events';
import { connect } from 'node:net';
import { callRpc } from '../../src-main/system/rpc-client.ts';
import { createRpcServer } from '../../src-main/system/rpc-server.ts';
import { expect, test } from '../support/test.ts';

const RESTART =
  'the session host is older than this Honk, and has to be restarted. When its tasks can be stopped, run: honk agency daemon stop';

const brief = ({ id, slug, title, status }) => ({ id, slug, title, status });
const briefList = ({ tasks, problems }) => ({ tasks: tasks.map(brief), problems });

/** A real host behind another handshake, with only the methods and fields that every protocol has. */
async function behindHandshake(scene, repo, protocol) {
  const socket = `${scene.home}/older.sock`;
  const forward = (method, params) => callRpc(repo.socket, method, params, 60_000);
  const server = createRpcServer({
    'daemon.status': async () => ({ ...(await forward('daemon.status')), protocol }),
    'task.status': async (params) => briefList(await forward('task.status', params)),
    'task.stop': async (params) => brief(await forward('task.stop', params)),
    'host.projects': async () =>
      (await forward('host.projects')).map((project) => ({ root: project.root, ...briefList(project) })),
  });
  server.on('upgrade', ({ url, headers }, client) => {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const host = connect(repo.socket);
    host.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    client.pipe(host).pipe(client);
  });
  await once(server.listen(socket), 'listening');
  scene.onClose(() => server.close());
  return { AGENCY_SOCKET: socket };
}

for (const protocol of [undefined, 2, 3]) {
  test(`a host of protocol ${protocol ?? 1} lists, attaches and stops, and is asked nothing else`, async ({
    scene,
    repo,
  }) => {
    await repo.run('demo');
    const env = await behindHandshake(scene, repo, protocol);
    const agency = (...args) => repo.agency(args, { env });

    expect((await agency('status')).stdout).toMatch(/1 +demo +Running/);
    const terminal = repo.attach('demo', { env });
    await terminal.shows('$');
    terminal.type('echo $((6 * 7))\r');
    await terminal.shows('42');

    for (const [command, operand] of [
      ['new', 'next'],
      ['logs', 'demo'],
      ['merge', 'demo'],
      ['rm', 'demo'],
    ]) {
      expect(await agency(command, operand)).toMatchObject({
        exitCode: 1,
        stderr: `${command} failed: ${RESTART}`,
      });
    }
    expect((await agency('stop', 'demo')).stdout).toBe('1 demo Stopped');
  });
}

test('a host of this protocol that lacks a method is called older too', async ({ scene, repo }) => {
  await repo.agency(['daemon', 'start']);
  const env = await behindHandshake(scene, repo, (await repo.call('daemon.status')).protocol);
  expect((await repo.agency(['new', 'demo'], { env })).stderr).toBe(`new failed: ${RESTART}`);
});
