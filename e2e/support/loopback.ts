import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export async function serveOnLoopback(scene, respond) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(await json(request));
    respond(response, bodies.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  scene.onClose(close);
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, bodies, close };
}

/** A port that was free a moment ago. */
export async function freePort(scene) {
  const { port, close } = await serveOnLoopback(scene, () => {});
  close();
  return port;
}
