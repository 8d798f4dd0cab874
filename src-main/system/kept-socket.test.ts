import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, vi } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { KeptSocket } from './kept-socket.ts';
import { checkSocketPath, stopAndWait, tryConnect } from './sockets.ts';

function keep(scene, { remakesFolder = true } = {}) {
  const file = `${scene.state}/a.sock`;
  const keeper = {
    createServer: () => createServer((socket) => socket.end()),
    remakesFolder,
    onRestored: vi.fn(),
    onLost: vi.fn(),
  };
  const socket = new KeptSocket(file, keeper);
  scene.onClose(() => socket.close());
  return { file, socket, ...keeper };
}

test('a live owner’s socket is private, is not taken, and goes when it is closed', async ({ scene }) => {
  const { file, socket } = keep(scene);
  expect([await socket.claim(), await socket.claim()]).toEqual([true, true]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await keep(scene).socket.claim()).toBe(false);
  expect(socket.isInPlace).toBe(true);
  socket.close();
  expect(existsSync(file)).toBe(false);
});

test('the socket of a killed owner is replaced', async ({ scene }) => {
  const { file, socket } = keep(scene);
  mkdirSync(scene.state);
  const owner = scene.spawn(process.execPath, ['-e', `net.createServer().listen('${file}', console.log)`]);
  await owner.nextLine();
  owner.kill('SIGKILL');
  await owner.exited;
  expect(await tryConnect(file)).toBeNull();
  expect(await socket.claim()).toBe(true);
});

test('a file that is no socket is never deleted to make room', async ({ scene }) => {
  const { file, socket } = keep(scene);
  mkdirSync(scene.state);
  writeFileSync(file, 'notes');
  await expect(socket.claim()).rejects.toThrow('is not a socket');
  expect(readFileSync(file, 'utf8')).toBe('notes');
});

test.for([
  ['folder', true],
  ['file', false],
])('it listens again after its %s was deleted', async ([what, remakesFolder], { scene }) => {
  const { file, socket, onRestored } = keep(scene, { remakesFolder });
  await socket.claim();
  rmSync(what === 'file' ? file : scene.state, { recursive: true });
  await vi.waitUntil(() => onRestored.mock.calls.length > 0, 20_000);
  expect(socket.isInPlace).toBe(true);
});

test('one that was taken while it was gone is lost, and closing spares the new owner’s', async ({
  scene,
}) => {
  const { file, socket, onLost } = keep(scene);
  await socket.claim();
  rmSync(file);
  // Made at once, while the old owner still holds the old inode.
  const rival = createServer((each) => each.end()).listen(file);
  scene.onClose(() => once(rival.close(), 'close'));
  await vi.waitUntil(() => onLost.mock.calls.length > 0, 20_000);
  socket.close();
  expect(existsSync(file)).toBe(true);
});

test('nothing is asked to stop where nobody listens', async ({ scene }) => {
  const askToStop = vi.fn();
  expect(await stopAndWait(`${scene.home}/none.sock`, askToStop)).toBe(false);
  expect(askToStop).not.toHaveBeenCalled();
});

test('a path that the kernel would cut short is refused', () => {
  expect(() => checkSocketPath(`/${'x'.repeat(200)}`, 'HONK_STATE_DIR')).toThrow('Set HONK_STATE_DIR');
});
