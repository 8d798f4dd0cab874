import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { startLeaker } from '../support/leaker.ts';
import { HONK, isAlive, isLinux, ROOT } from '../support/scene.ts';
import { PYTHON, useStandInManager } from '../support/service.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

const DAEMON = ['watchdog', 'pty', 'daemon'];
const unitOf = (scene) => `${scene.home}/.config/systemd/user/honk.service`;

test.beforeEach(() => test.skip(!isLinux, 'each stand-in manager has been tried only on Linux'));

/** Puts Honk, its Node and its files where a path has every character that a unit or XML reads specially. */
function moveToAwkwardFolder(scene) {
  const folder = `${scene.home}/a "b" 'c' %h $HOME & <d>`;
  cpSync(`${ROOT}/dist/node`, `${folder}/dist/node`, { recursive: true });
  cpSync(`${ROOT}/package.json`, `${folder}/package.json`);
  cpSync(process.execPath, `${folder}/node`);
  symlinkSync(`${ROOT}/node_modules`, `${folder}/node_modules`);
  scene.cli = [`${folder}/node`, `${folder}/dist/node/honk.js`];
  scene.state = `${folder}/state\\`;
  scene.env.HONK_STATE_DIR = scene.state;
  return folder;
}

/** The unit as systemd itself reads it. It loads the file in a manager of its own, and starts nothing. */
async function verify(scene, unit) {
  const run = (env) =>
    execa('systemd-analyze', ['--user', '--man=no', 'verify', unit], {
      env: { HOME: scene.home, XDG_RUNTIME_DIR: scene.home, PATH: process.env.PATH, ...env },
      extendEnv: false,
    });
  const [quiet, verbose] = await Promise.all([run({}), run({ SYSTEMD_LOG_LEVEL: 'debug' })]);
  // A setting that it does not understand is only a warning.
  expect(quiet.stderr).not.toContain('honk.service');
  return verbose.stdout.split('\n').map((line) => line.trim());
}

test('a systemd service takes over, stays stopped when told, and leaves no trace', async ({ scene }) => {
  moveToAwkwardFolder(scene);
  const manager = useStandInManager(scene);
  const unit = unitOf(scene);
  const byHand = (await scene.startDaemon('--auto-kill-threshold', 500)).facts;
  expect(byHand.service).toBeNull();

  const plan = await scene.pty('daemon', '--install', '--plan', '--scan-interval', 7);
  expect([plan.changed, existsSync(unit), manager.read('calls')]).toEqual([false, false, null]);
  const installed = await scene.pty('daemon', '--install', '--scan-interval', 7);
  expect(installed).toMatchObject({
    exitCode: 0,
    changed: true,
    facts: {
      daemon_pid: manager.pid(),
      scan_interval: 7,
      auto_kill_threshold: 0,
      warnings: [],
      service: { manager: 'systemd', file: unit, pid: manager.pid(), lingering: false, runs_this_copy: true },
    },
    next: [{ run: ['loginctl', 'enable-linger'] }],
  });
  expect(installed.facts.notes.join()).toMatch(
    /not its flags \(--auto-kill-threshold 500\).*Lingering is off/,
  );
  expect(await isAlive(byHand.pid)).toBe(false);
  expect(readFileSync(unit, 'utf8')).toBe(plan.facts.plan.text);
  expect(await verify(scene, unit)).toEqual(
    expect.arrayContaining([
      `Environment: HONK_STATE_DIR=${scene.state}`,
      `Environment: HONK_CONFIG=${scene.config}`,
      `Environment: PATH=${manager.folder}:/usr/local/bin:/usr/bin:/bin`,
      'Restart: on-failure',
      'KillMode: process',
      'SendSIGKILL: no',
    ]),
  );

  // Another state folder is another daemon, which has no service.
  const elsewhere = await scene.honk([...DAEMON, '--stop'], {
    env: { HONK_STATE_DIR: `${scene.home}/other` },
  });
  expect([elsewhere.stdout, manager.pid()]).toEqual([
    expect.not.stringContaining('service'),
    installed.facts.pid,
  ]);

  manager.set('lingers');
  const stopped = await scene.pty('daemon', '--stop');
  expect(stopped.facts).toMatchObject({ running: false, service: { pid: null } });
  expect(stopped.facts.notes.join()).not.toContain('ingering');
  // Only an exit code other than 0 makes a manager start it again.
  expect(manager.read('exit')).toBe('0');
  expect((await scene.pty('daemon', '--start')).facts).toMatchObject({
    pid: manager.pid(),
    scan_interval: 7,
  });

  const fromOtherCopy = await execa(process.execPath, [HONK, ...DAEMON, '--status'], {
    env: scene.env,
    extendEnv: false,
  });
  expect(fromOtherCopy.stdout).toContain('names another copy');

  expect(await scene.pty('daemon', '--uninstall')).toMatchObject({
    changed: true,
    facts: { running: false, service: null },
  });
  expect([existsSync(unit), manager.read('unit')]).toEqual([false, null]);
  expect(await scene.pty('daemon', '--uninstall')).toMatchObject({ exitCode: 0, changed: false });
});

test('a failed install says why, and puts back what ran before', async ({ scene }) => {
  const manager = useStandInManager(scene);
  const unit = unitOf(scene);
  const install = (...flags) => scene.pty('daemon', '--install', ...flags);
  const now = async () => (await scene.pty('daemon', '--status')).facts;
  const { pid } = (await scene.startDaemon('--scan-interval', 9)).facts;

  const withoutSystemd = await scene.honk([...DAEMON, '--install'], { env: { PATH: scene.home } });
  expect(withoutSystemd).toMatchObject({ exitCode: 10, stderr: expect.stringContaining('--foreground') });
  manager.set('refuses', 'enable');
  expect(await install()).toMatchObject({
    exitCode: 30,
    summary: expect.stringContaining('enable was refused. Everything is as it was.'),
  });
  expect([existsSync(unit), (await now()).pid]).toEqual([false, pid]);

  manager.set('refuses');
  manager.set('crashes');
  expect((await install()).summary).toMatch(/exited while starting.*journalctl.*as it was/);
  expect(await now()).toMatchObject({ running: true, scan_interval: 9, service: null });
  expect([existsSync(unit), manager.read('unit')]).toEqual([false, null]);

  rmSync(`${manager.folder}/crashes`);
  await install('--scan-interval', 5);
  const text = readFileSync(unit, 'utf8');
  manager.set('refuses', 'start');
  expect((await install('--scan-interval', 6)).summary).toContain('Undoing it met trouble too');
  expect(readFileSync(unit, 'utf8')).toBe(text);
  // With the manager out of order, there is still a daemon to be had.
  const fallback = (await scene.startDaemon()).facts;
  expect(fallback).toMatchObject({ running: true, service: { pid: null } });
  expect(fallback.notes.join()).toMatch(/service did not start.*runs apart from it/);

  writeFileSync(unit, '[Service]\nExecStart=/bin/true\n');
  for (const flag of ['--install', '--uninstall']) {
    expect((await scene.pty('daemon', flag)).summary).toContain('Honk did not write');
  }
  expect(readFileSync(unit, 'utf8')).toContain('/bin/true');
});

test('a LaunchAgent is a property list that runs the daemon', async ({ scene }) => {
  const folder = moveToAwkwardFolder(scene);
  const manager = useStandInManager(scene, { platform: 'darwin' });
  const file = `${scene.home}/Library/LaunchAgents/app.honk.daemon.plist`;
  const { facts, next } = await scene.pty('daemon', '--install', '--auto-kill-threshold', 500);
  expect(facts).toMatchObject({
    auto_kill_threshold: 500,
    service: { manager: 'launchd', file, pid: facts.pid, runs_this_copy: true },
  });
  expect(next).toEqual([]);

  const toJson = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  const job = JSON.parse((await execa(PYTHON, ['-c', toJson], { inputFile: file })).stdout);
  expect(job).toMatchObject({
    Label: 'app.honk.daemon',
    ProgramArguments: expect.arrayContaining([`${folder}/node`, '--foreground']),
    EnvironmentVariables: { HONK_STATE_DIR: scene.state },
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    AbandonProcessGroup: true,
    ExitTimeOut: 150,
  });

  expect((await scene.pty('daemon', '--install')).facts.auto_kill_threshold).toBe(0);
  await scene.pty('daemon', '--stop');
  expect([manager.read('exit'), manager.read('loaded')]).toEqual(['0', null]);
  expect((await scene.pty('daemon', '--start')).facts).toMatchObject({ running: true, pid: manager.pid() });
  expect((await scene.pty('daemon', '--uninstall')).facts.running).toBe(false);
  expect([existsSync(file), manager.read('loaded')]).toEqual([false, null]);
});

test('in the foreground it prints its log, and SIGTERM spares a release and the host', async ({
  scene,
  repo,
}) => {
  needsPrivatePool();
  needsDebugger();
  await repo.run('feat');
  const daemon = scene.spawn(process.execPath, [HONK, ...DAEMON, '--foreground', '--scan-interval', '1']);
  expect(await daemon.nextLine()).toContain(`Started as PID ${daemon.pid}`);
  expect(await scene.honk([...DAEMON, '--foreground'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('running already'),
  });

  scene.settings('[pty]\nauto_release = ["gemini"]');
  const leaker = await startLeaker(scene, 'Python', 20);
  await until(() => scene.audit().length > 0);
  daemon.kill('SIGTERM');
  expect(await daemon.exited).toEqual([0, null]);
  expect(scene.audit().at(-1)).toMatchObject({ pid: leaker.pid, outcome: 'released' });
  expect(await repo.statusOf('feat')).toMatch(/running|idle/);
});

test('wrong flags, and paths that no service could use, are named', async ({ scene }) => {
  useStandInManager(scene);
  const refusals = [
    [['--install', '--stop'], {}, 2, '--install'],
    [['--start', '--plan'], {}, 2, '--plan goes with'],
    [['--uninstall', '--scan-interval', '5'], {}, 2, '--scan-interval'],
    [['--foreground', '--json'], {}, 2, '--json'],
    [['--install'], { HONK_CONFIG: '/a\nExecStart=/bin/false' }, 30, 'control character'],
    [['--install'], { HONK_STATE_DIR: `${scene.home}/${'x'.repeat(110)}` }, 30, 'too long'],
    [['--foreground'], { HONK_STATE_DIR: `${scene.home}/${'x'.repeat(110)}` }, 30, 'too long'],
  ];
  await Promise.all(
    refusals.map(async ([flags, env, exitCode, words]) => {
      const result = await scene.honk([...DAEMON, ...flags], { env, all: true });
      expect(result).toMatchObject({ exitCode, all: expect.stringContaining(words) });
    }),
  );
  expect(existsSync(unitOf(scene))).toBe(false);
});
