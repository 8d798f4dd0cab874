import { once } from 'node:events';
import { describe, expect } from 'vitest';
import { isLinux } from '../../e2e/support/scene.ts';
import { liveTest as test } from '../testing/live.ts';
import { activityOf } from './activity.ts';
import { patiently } from './patience.ts';
import { callRpc } from './rpc-client.ts';
import { findListener } from './socket-listener.ts';

const LIMIT_MS = 400;

function block(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** A server in a process of its own, which computes for as many milliseconds as it is asked to, and then answers. */
async function startServer(scene) {
  const socket = `${scene.home}/socket`;
  const script = `http.createServer(async (request, response) => {
    const { method, params: ms } = await require('stream/consumers').json(request);
    for (const end = performance.now() + ms; performance.now() < end; );
    if (method === 'work') response.end('{"result": "done"}');
  }).listen(process.argv[1], () => console.log('ready'))`;
  const server = scene.spawn(process.execPath, ['-e', script, socket]);
  await server.nextLine();
  return { server, socket, call: (method, ms) => callRpc(socket, method, ms, LIMIT_MS) };
}

test('a server is waited for while it works', async ({ scene }) => {
  const { call } = await startServer(scene);
  expect(await call('work', 5 * LIMIT_MS)).toBe('done');
});

test('one that does not work is given up, with what was seen of it', async ({ scene }) => {
  const { server, call } = await startServer(scene);
  await expect(call('ignore', 0)).rejects.toThrow(`s, and PID ${server.pid} is idle`);
  server.kill('SIGSTOP');
  await expect(call('work', 0)).rejects.toThrow(`within 0.4 s, and PID ${server.pid} is stopped`);
});

test('so is one that spins, in the end', async ({ scene }) => {
  const { server, call } = await startServer(scene);
  await expect(call('work', 600_000)).rejects.toThrow(`within 8 s, and PID ${server.pid} is still busy`);
});

test('the time for which the caller was blocked is held against nobody', async ({ scene }) => {
  const { call } = await startServer(scene);
  const calls = [call('work', 0), callRpc(`${scene.home}/nobody`, 'work', 0, LIMIT_MS)];
  const outcomes = Promise.allSettled(calls);
  block(3 * LIMIT_MS);
  expect(await outcomes).toMatchObject([{ value: 'done' }, { reason: { code: 'ENOENT' } }]);
});

test('of a worker that is unknown nothing is said, and the work is told to stop', async () => {
  let stopped;
  const work = (signal) => {
    stopped = once(signal, 'abort');
    return new Promise(() => {});
  };
  await expect(patiently({ failure: 'no luck', limitMs: 100 }, work)).rejects.toThrow(
    /^no luck within 0.1 s$/,
  );
  await stopped;
});

// The way of macOS runs here too, with Linux's own ps and lsof.
describe.each(isLinux ? ['linux', 'darwin'] : ['darwin'])('as on %s', (platform) => {
  test('a child’s work counts for its parent, unless that is stopped', async ({ scene }) => {
    const shell = scene.spawn('sh', ['-c', 'read go; (while :; do :; done) & echo $!; wait']);
    const look = () => activityOf(shell.pid, platform);
    await expect.poll(look).toBe('idle');
    shell.stdin.write('\n');
    await scene.adopt(Number(await shell.nextLine()));
    expect(await look()).toBe('busy');
    shell.kill('SIGSTOP');
    await expect.poll(look).toBe('stopped');
    shell.kill('SIGKILL');
    await expect.poll(look).toBeNull();
  });

  test('looking is no work', async () => {
    await expect.poll(() => activityOf(process.pid, platform)).toBe('idle');
  });

  test('the listener of a socket is found', async ({ scene }) => {
    const { server, socket } = await startServer(scene);
    expect(await findListener(socket, platform)).toBe(server.pid);
    expect(await findListener(`${socket} too`, platform)).toBeNull();
  });
});
