import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import manifest from '../../package.json' with { type: 'json' };
import { createRpcServer } from '../../src-main/system/rpc-server.ts';
import { ROOT } from '../support/scene.ts';
import { useStandInManager } from '../support/service.ts';
import { expect, test } from '../support/test.ts';

const { version } = manifest;

/** Answers one method on a socket, as a Honk that is already running would. */
async function answer(scene, socket, method, result) {
  const server = createRpcServer({ [method]: () => result });
  await once(server.listen(socket), 'listening');
  scene.onClose(() => server.close());
}

test('a daemon says its version', async ({ scene }) => {
  expect((await scene.startDaemon()).facts).toMatchObject({ version, outdated: false });
});

for (const [stated, facts] of [
  [undefined, { version: '0.1.0', outdated: true }],
  ['10.0.0', { version: '10.0.0', outdated: false }],
]) {
  test(`a daemon of ${facts.version} whose files are as they were is told from this Honk`, async ({
    scene,
  }) => {
    mkdirSync(scene.state);
    const settings = { scan_interval: 30, auto_kill_threshold: 0, snoozed: {}, warnings: [] };
    const status = { pid: process.pid, version: stated, outdated: false, ...settings };
    await answer(scene, `${scene.state}/daemon.sock`, 'status', status);
    expect((await scene.pty('daemon', '--status')).facts).toMatchObject(facts);
  });
}

test('a host of 0.1.0 is told from this Honk, even when it speaks the same protocol', async ({
  scene,
  repo,
}) => {
  const statusWith = async (env) =>
    JSON.parse((await repo.agency(['daemon', 'status', '--json'], { env })).stdout).facts;
  await repo.agency(['daemon', 'start']);
  const current = await statusWith({});
  expect(current.version).toBe(version);
  expect(current.notes).toBeUndefined();

  const socket = `${scene.home}/older.sock`;
  await answer(scene, socket, 'daemon.status', { ...current, version: '0.1.0' });
  expect(await statusWith({ AGENCY_SOCKET: socket })).toMatchObject({
    version: '0.1.0',
    notes: [expect.stringContaining('honk agency daemon stop')],
  });
});

test('under Homebrew, the service names a path that outlasts an upgrade', async ({ scene }) => {
  const keg = `${scene.home}/Cellar/honk-watchdog/${version}`;
  cpSync(`${ROOT}/dist/node`, `${keg}/libexec/dist/node`, { recursive: true });
  mkdirSync(`${scene.home}/opt`);
  symlinkSync(keg, `${scene.home}/opt/honk-watchdog`);
  scene.cli = [process.execPath, `${keg}/libexec/dist/node/honk.js`];
  useStandInManager(scene);
  const { facts } = await scene.pty('daemon', '--install', '--plan');
  expect(facts.plan.text).toContain(`${scene.home}/opt/honk-watchdog/libexec/dist/node/honk.js`);
});
