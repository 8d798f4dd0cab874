import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export async function serveOnLoopback(scene, respond) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    bodies.push(request.headers['content-type'] === 'application/json' ? JSON.parse(body) : body);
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

/** Listens as a StatsD server does. */
export async function receiveStatsd(scene, port = 0) {
  const packets = [];
  const socket = createSocket('udp4', (packet) => packets.push(String(packet)));
  await once(socket.bind(port, '127.0.0.1'), 'listening');
  const bound = socket.address().port;
  let closed;
  const close = () => {
    closed ??= once(socket.close(), 'close');
    return closed;
  };
  scene.onClose(close);
  const lines = () => packets.flatMap((packet) => packet.split('\n'));
  return { port: bound, address: `127.0.0.1:${bound}`, packets, lines, close };
}
