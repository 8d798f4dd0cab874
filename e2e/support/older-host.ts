import { once } from 'node:events';
import { connect } from 'node:net';
import { callRpc } from '../../src-main/system/rpc-client.ts';
import { createRpcServer } from '../../src-main/system/rpc-server.ts';

const brief = ({ id, slug, title, status }) => ({ id, slug, title, status });
const briefList = ({ tasks, problems }) => ({ tasks: tasks.map(brief), problems });

/** A real host behind another handshake, with only the methods and fields that every protocol has. */
export async function behindHandshake(scene, repo, protocol) {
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
  // The repository's clean-up comes later, and has to reach the real host.
  scene.onClose(() => Object.assign(scene.env, { AGENCY_SOCKET: repo.socket }));
  return { env: { AGENCY_SOCKET: socket }, close: () => server.close() };
}
