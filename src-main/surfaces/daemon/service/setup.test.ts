import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, vi } from 'vitest';
import { isAlive, isLinux } from '../../../../e2e/support/scene.ts';
import { useStandInManager } from '../../../../e2e/support/service.ts';
import { ask } from '../../../core/monitor/control.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { startByHand, stopDaemon } from '../by-hand.ts';
import { describeService, installedService } from './installed.ts';
import { describeJob } from './job.ts';
import { launchd } from './launchd.ts';
import { installService, uninstallService } from './setup.ts';
import { systemd } from './systemd.ts';
import { remarksOnService, stepsForService } from './wording.ts';

/** The manager's programs are stand-ins, which run a real daemon. */
function openManager(scene, create = systemd) {
  const standIn = useStandInManager(scene);
  vi.stubEnv('PATH', scene.env.PATH);
  vi.stubEnv('HOME', scene.home);
  vi.stubEnv('XDG_CONFIG_HOME', `${scene.home}/.config`);
  for (const name of ['AGENCY_SOCKET', 'DISPLAY', 'XDG_RUNTIME_DIR']) vi.stubEnv(name, undefined);
  const manager = create();
  const install = (flags = {}) => installService(manager, manager.render(describeJob(flags)));
  return { standIn, manager, install };
}

describe.runIf(isLinux).each([systemd, launchd])('%o', (create) => {
  test('an uninstall ends the daemon, and removes the service’s file alone', async ({ scene }) => {
    const { manager, install } = openManager(scene, create);
    expect(await manager.obstacle()).toBeNull();
    expect(await install()).toBeNull();
    const { pid } = await ask('daemon', 'status');
    expect(await manager.pid()).toBe(pid);
    const job = manager.read(readFileSync(manager.file, 'utf8'));
    expect([job.sets('HONK_STATE_DIR', scene.state), job.beginsWith([process.execPath])]).toEqual([
      true,
      true,
    ]);
    writeFileSync(`${manager.file}.other`, '');

    await uninstallService(manager);
    expect(await isAlive(pid)).toBe(false);
    expect([manager.file, `${manager.file}.other`].map(existsSync)).toEqual([false, true]);
    expect(await stopDaemon()).toBe(false);
  });

  test('a daemon that the manager will not stop keeps its file', async ({ scene }) => {
    const { standIn, manager, install } = openManager(scene, create);
    await install();
    standIn.set('refuses', 'stop bootout');
    await expect(uninstallService(manager)).rejects.toThrow('was refused');
    expect(existsSync(manager.file)).toBe(true);
  });

  test('a file that Honk did not write is not taken for its own', ({ scene }) => {
    expect(openManager(scene, create).manager.read('[Unit]\nDescription=Another honk\n')).toBeNull();
  });

  test('a manager that is not installed is an obstacle', async ({ scene }) => {
    const { manager } = openManager(scene, create);
    vi.stubEnv('PATH', scene.home);
    expect(await manager.obstacle()).toContain('is not installed');
  });
});

describe.runIf(isLinux)('an install that fails', () => {
  test('leaves no file, and brings back the daemon that it stopped, with its flags', async ({ scene }) => {
    const { standIn, manager, install } = openManager(scene);
    await startByHand({ scan_interval_secs: 77 });
    standIn.set('crashes');
    await expect(install()).rejects.toThrow(/exited while starting.*Everything is as it was/);
    expect(existsSync(manager.file)).toBe(false);
    expect(await ask('daemon', 'status')).toMatchObject({ scan_interval: 77 });
  });

  test('before it could be enabled, has stopped nothing', async ({ scene }) => {
    const { standIn, install } = openManager(scene);
    await startByHand({});
    const { pid } = await ask('daemon', 'status');
    standIn.set('refuses', 'enable show-user');
    await expect(install()).rejects.toThrow('Everything is as it was');
    expect(await ask('daemon', 'status')).toMatchObject({ pid });
    expect(await systemd().lingers()).toBeNull();
  });

  test('puts the earlier service’s file back, and says what it could not undo', async ({ scene }) => {
    const { standIn, manager, install } = openManager(scene);
    await install({ auto_kill_threshold: 0 });
    const earlier = readFileSync(manager.file, 'utf8');
    standIn.set('refuses', 'start');
    await expect(install({ scan_interval_secs: 77 })).rejects.toThrow('Undoing it met trouble too');
    expect(readFileSync(manager.file, 'utf8')).toBe(earlier);
  });
});

test.runIf(isLinux)('the service of another state folder is left alone', async ({ scene }) => {
  const { standIn, install } = openManager(scene);
  const none = await describeService();
  expect([none, remarksOnService(none, true), stepsForService(none)]).toEqual([null, [], []]);
  await install();
  const service = await describeService();
  expect(service).toMatchObject({ pid: standIn.pid(), lingering: false, runs_this_copy: true });
  expect(stepsForService(service)).toMatchObject([{ run: ['loginctl', 'enable-linger'] }]);

  vi.stubEnv('HONK_STATE_DIR', `${scene.home}/elsewhere`);
  expect(installedService()).toBeNull();
});

test('the job keeps the variables that confine the daemon, and refuses a line break in one', ({ scene }) => {
  vi.stubEnv('HONK_SCOPE', scene.home);
  vi.stubEnv('HONK_DEBUGGER', './gdb');
  expect(describeJob({}).environment).toMatchObject({
    HONK_SCOPE: scene.home,
    HONK_DEBUGGER: `${process.cwd()}/gdb`,
  });
  vi.stubEnv('HONK_DEBUGGER', 'gdb\nExecStartPre=other');
  expect(() => describeJob({})).toThrow('control character');
});

test('the job outlives a Homebrew upgrade and an AppImage’s mount, and refuses a temporary copy', ({
  scene,
}) => {
  const { execPath } = process;
  scene.onClose(() => Object.assign(process, { execPath }));
  mkdirSync(`${scene.home}/Cellar/node/22.1/bin`, { recursive: true });
  mkdirSync(`${scene.home}/opt`);
  writeFileSync(`${scene.home}/Cellar/node/22.1/bin/node`, '');
  symlinkSync('../Cellar/node/22.1', `${scene.home}/opt/node`);
  process.execPath = `${scene.home}/Cellar/node/22.1/bin/node`;
  expect(describeJob({}).command[0]).toBe(`${scene.home}/opt/node/bin/node`);

  vi.stubEnv('APPDIR', scene.home);
  vi.stubEnv('APPIMAGE', '/opt/Honk.AppImage');
  expect(describeJob({}).command[0]).toBe('/opt/Honk.AppImage');

  process.execPath = '/private/var/AppTranslocation/1/Honk';
  expect(() => describeJob({})).toThrow('Move it to Applications');
});

test('the job has a PATH even where the shell had none', ({ scene }) => {
  vi.stubEnv('PATH', undefined);
  expect(describeJob({}).environment).toMatchObject({
    PATH: '/usr/local/bin:/usr/bin:/bin',
    HONK_STATE_DIR: scene.state,
  });
});

test.runIf(isLinux)('a manager that fails without a word has still failed', async ({ scene }) => {
  const { standIn, manager } = openManager(scene);
  standIn.set('systemctl', '#!/bin/sh\nexit 3\n');
  await expect(manager.stop()).rejects.toThrow('exit code 3');
});

test('a program whose path systemd would misread is started through a shell', () => {
  const unit = systemd().render({ command: ['/opt/$5 "off"/node', '100%'], environment: {} });
  expect(unit).toContain('ExecStart=/bin/sh -c "exec \\"$$@\\"" honk "/opt/$$5 \\"off\\"/node" "100%%"\n');
});

test.for([
  [{ pid: 7 }, true, /^The background monitor runs as a systemd service \(unit\)\.$/],
  [{ pid: null }, true, /runs apart from it/],
  [{ pid: null }, false, /the background monitor is not running/],
  [{ runs_this_copy: false }, true, /another copy of Honk/],
  [{ lingering: false }, true, /Lingering is off/],
  [{ lingering: null }, true, /Unless lingering is on/],
])('the remarks on a service with %o', ([facts, daemonRuns, expected]) => {
  const service = { manager: 'systemd', file: 'unit', lingering: true, runs_this_copy: true, ...facts };
  expect(remarksOnService(service, daemonRuns).join(' ')).toMatch(expected);
});
