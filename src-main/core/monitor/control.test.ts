import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { INITIAL_SNAPSHOT } from '../../contract/monitor/snapshot.ts';
import { createRpcServer } from '../../system/rpc-server.ts';
import { liveTest as test } from '../../testing/live.ts';
import { ask, controlSocket, findMonitors, letMonitorsComeBack, setPidFile, troublesOf } from './control.ts';

async function serve(scene, role, methods) {
  mkdirSync(scene.state, { recursive: true });
  const server = createRpcServer(methods).listen(controlSocket(role));
  await once(server, 'listening');
  scene.onClose(() => server.close().closeAllConnections());
}

test('the app is in charge before the daemon, and nobody where neither listens', async ({ scene }) => {
  await letMonitorsComeBack();
  expect((await findMonitors()).inCharge).toBeNull();
  await serve(scene, 'daemon', { status: () => ({ pid: 1 }) });
  expect((await findMonitors()).inCharge).toBe('daemon');
  await serve(scene, 'app', { status: () => ({ pid: 2 }) });
  expect(await findMonitors()).toMatchObject({ inCharge: 'app', app: { pid: 2 }, daemon: { pid: 1 } });
});

test('a monitor that refuses or hangs is not taken for one that has gone', async ({ scene }) => {
  await serve(scene, 'daemon', {
    stop: () => Promise.reject(new Error('not now')),
    status: () => new Promise(() => {}),
  });
  await expect(ask('daemon', 'stop')).rejects.toThrow('not now');
  await expect(ask('daemon', 'status')).rejects.toThrow('did not answer within 5 s');
});

test('a failed scan is among a monitor’s troubles', () => {
  expect(troublesOf(INITIAL_SNAPSHOT)).toEqual([]);
  expect(troublesOf({ ...INITIAL_SNAPSHOT, error: 'no /proc' })).toEqual(['The scan failed: no /proc']);
});

test('the PID file comes and goes, and a failure to write it stops nothing', ({ scene }) => {
  const file = `${scene.state}/pty-daemon.pid`;
  setPidFile(42);
  expect(existsSync(file)).toBe(false);
  mkdirSync(scene.state);
  setPidFile(42);
  expect(readFileSync(file, 'utf8')).toBe('42\n');
  setPidFile(null);
  expect(existsSync(file)).toBe(false);
});
