import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { execa } from 'execa';
import Database from 'libsql';
import which from 'which';
import { sandboxed } from '../../scripts/lib/sandbox.ts';
import { allPids, isRunning, poolUsed, procText } from '../support/procfs.ts';
import { canDebug, HONK, isAlive } from '../support/scene.ts';
import { expectToHavePassed, readSelfTest, runSelfTest, SELF_TEST } from '../support/self-test.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

const commandOf = (pid) => procText(pid, 'cmdline').replaceAll('\0', ' ').trim();
const pidOf = (pattern) => allPids().find((pid) => pattern.test(commandOf(pid)));

/** Returns a function that lists what has appeared since: processes, PTYs and files. */
function watchForLeftovers(scene) {
  scene.env.TMPDIR = `${scene.home}/tmp`;
  mkdirSync(scene.env.TMPDIR);
  const look = () => [
    ...allPids()
      .filter(isRunning)
      .map((pid) => `${pid} ${commandOf(pid)}`),
    `${poolUsed()} PTYs`,
    ...readdirSync(scene.home),
    ...readdirSync(scene.env.TMPDIR),
  ];
  const before = look();
  return () => look().filter((each) => !before.includes(each));
}

function start(scene) {
  const child = scene.spawn(process.execPath, [HONK, ...SELF_TEST]);
  return Object.assign(child, { result: async () => readSelfTest(await child.nextLine()) });
}

test('passes in spite of broken settings and the caller’s variables', async ({ scene }) => {
  scene.settings('[pty]\nthreshold = "many"');
  writeFileSync(`${scene.home}/.gitconfig`, '[commit]\ngpgsign = true\n');
  const result = await runSelfTest(scene, { GIT_DIR: '/nowhere', AGENCY_TASK_SLUG: 'other' });
  expectToHavePassed(result);
  expect(result).toMatchObject({ code: 'doctor.self_test_passed', changed: false });
  expect(existsSync(scene.state)).toBe(false);
});

test('works in /tmp when TMPDIR is no folder that it can write to, and says so', async ({ scene }) => {
  writeFileSync(`${scene.home}/file`, '', { mode: 0o755 });
  const { stdout, stderr } = await scene.honk(SELF_TEST, { env: { TMPDIR: `${scene.home}/file` } });
  expect(readSelfTest(stdout).code).toBe('doctor.self_test_passed');
  expect(stderr).toContain(`could not use ${scene.home}/file for the self-test`);
});

test('prints its report on a terminal, and has left nothing when it returns', async ({ scene }) => {
  needsPrivatePool();
  const leftovers = watchForLeftovers(scene);
  const terminal = honkInTerminal(scene, ['doctor', '--self-test']);
  await terminal.shows('Testing…');
  await terminal.shows('✓ Tidy up');
  await terminal.shows('The self-test passed');
  await expect.poll(leftovers).toEqual([]);
});

test('leaves alone a leaker, a task and a keen daemon, which leaves the test alone', async ({
  scene,
  repo,
}) => {
  needsPrivatePool();
  const abandoned = await scene.abandoned('gemini', { masters: 9 });
  scene.settings(`[pty]
threshold = 1
scan_interval_secs = 1
auto_kill_threshold = 1
auto_release = ["*"]
[safety]
protect = ["gemini"]
[programs]
agents = ["honk*", "node"]`);
  await repo.run('mine');
  const hostPid = await repo.hostPid();
  await scene.startDaemon();
  await scene.scans(2);
  const projects = readFileSync(`${scene.state}/projects.txt`, 'utf8');

  const seen = new Set();
  const noteScan = () => {
    for (const { name } of scene.cache().suspected_leaks) seen.add(`finding ${name}`);
    for (const { name, action } of scene.cache().processes) seen.add(`${name} ${action}`);
  };
  const timer = setInterval(noteScan, 50);
  const result = await runSelfTest(scene).finally(() => clearInterval(timer));
  expectToHavePassed(result);

  expect([...seen].filter((each) => /finding|leaker/.test(each)).toSorted()).toEqual([
    'finding gemini',
    'honk-self-test-leaker never',
  ]);
  expect([await isAlive(abandoned.pid), await repo.hostPid()]).toEqual([true, hostPid]);
  expect(await repo.statusOf('mine')).toMatch(/running|idle/);
  expect(scene.audit()).toEqual([]);
  expect(readFileSync(`${scene.state}/projects.txt`, 'utf8')).toBe(projects);
  await scene.pty('daemon', '--stop');
  const database = new Database(`${scene.state}/history.db`);
  const leaks = database.prepare('SELECT DISTINCT leaked FROM pool_samples').pluck().all();
  database.close();
  expect(leaks).toEqual([9]);
  const history = readdirSync(scene.state).filter((name) => name.startsWith('history.db'));
  const stored = history.map((name) => readFileSync(`${scene.state}/${name}`, 'latin1')).join();
  expect([stored.includes('gemini'), stored.includes('self-test')]).toEqual([true, false]);
});

for (const [signal, exitCode] of [
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
]) {
  test(`${signal} ends it with a report, once it has tidied up`, async ({ scene }) => {
    needsPrivatePool();
    const leftovers = watchForLeftovers(scene);
    const child = start(scene);
    await until(() => poolUsed() > 0);
    // To its whole group, as a terminal does.
    process.kill(-child.pid, signal);
    expect(await child.result()).toMatchObject({ code: 'doctor.interrupted', statuses: { tidy: 'passed' } });
    expect(await child.exited).toEqual([exitCode, null]);
    expect(leftovers()).toEqual([]);
  });
}

for (const [moment, sign] of [
  ['gdb is at work', /^\S*gdb -nx/],
  ['the inspector is at work', /honk-inspector/],
  ['its leftover server runs', /honk-self-test\.js serve$/],
  ['the session host starts', /honk-sessions/],
]) {
  test(`kill -9 of the command and its steps leaves nothing while ${moment}`, async ({ scene }) => {
    needsPrivatePool();
    if (moment.includes('gdb')) needsDebugger();
    else scene.withoutDebugger();
    const leftovers = watchForLeftovers(scene);
    const child = start(scene);
    const steps = await until(() => pidOf(/honk-self-test\.js run$/));
    await expect.poll(() => pidOf(sign), { intervals: [5] }).toBeDefined();
    process.kill(steps, 'SIGKILL');
    child.kill('SIGKILL');
    await expect.poll(leftovers).toEqual([]);
  });
}

test('kill -9 of the command alone stops the steps', async ({ scene }) => {
  needsPrivatePool();
  const leftovers = watchForLeftovers(scene);
  const child = start(scene);
  await until(() => poolUsed() > 0);
  child.kill('SIGKILL');
  await expect.poll(leftovers).toEqual([]);
});

test('fails, and tidies up, when its steps and their shell are killed', async ({ scene }) => {
  needsPrivatePool();
  const leftovers = watchForLeftovers(scene);
  const child = start(scene);
  await until(() => poolUsed() > 0);
  for (const pid of [pidOf(/^\/bin\/sh -c trap/), pidOf(/honk-self-test\.js run$/)]) {
    process.kill(pid, 'SIGKILL');
  }
  expect(await child.result()).toMatchObject({
    code: 'doctor.self_test_failed',
    statuses: { tidy: 'passed' },
    facts: { report: expect.stringContaining('ended before this step did') },
  });
  expect(await child.exited).toEqual([10, null]);
  await expect.poll(leftovers).toEqual([]);
});

test('skips what needs a missing program, and says which', async ({ scene }) => {
  needsPrivatePool();
  mkdirSync(`${scene.home}/bin`);
  symlinkSync(which.sync('mkfifo'), `${scene.home}/bin/mkfifo`);
  const env = { PATH: `${scene.home}/bin`, DBUS_SESSION_BUS_ADDRESS: `unix:path=${scene.home}/no-bus` };
  expect(await runSelfTest(scene, env)).toMatchObject({
    exitCode: 0,
    statuses: { debugger: 'skipped', inspector: 'passed', session: 'skipped', notification: 'skipped' },
    details: {
      debugger: expect.stringContaining('gdb is not installed'),
      session: 'git is not installed',
      notification: expect.stringContaining('notify-send is not installed'),
    },
  });
});

test('skips what would take the last PTYs', async ({ scene }) => {
  needsPrivatePool();
  const [file, args] = sandboxed([process.execPath, HONK, ...SELF_TEST], 3);
  const env = { ...scene.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${scene.home}/no-bus` };
  const { stdout } = await execa(file, args, { env, extendEnv: false });
  expect(readSelfTest(stdout)).toMatchObject({
    summary: 'The self-test could not try a leak: 3 steps passed, 6 skipped, 0 failed',
    statuses: { find: 'skipped', end: 'skipped', session: 'passed', notification: 'skipped' },
    details: {
      find: 'only 3 more terminals can be opened, and this needs 4',
      notification: 'no notification service is running',
    },
  });
});

test('skips the inspector and the leftover where loopback is down', async ({ scene }) => {
  needsPrivatePool();
  scene.withoutDebugger();
  scene.cli = ['unshare', '--user', '--map-root-user', '--net', ...scene.cli];
  expect(await runSelfTest(scene)).toMatchObject({
    exitCode: 0,
    statuses: { inspector: 'skipped', end: 'passed', leftover: 'skipped' },
    details: { inspector: expect.stringContaining('loopback does not work') },
  });
});

test('fails on a broken debugger, goes on, and masks what that said', async ({ scene }) => {
  test.skip(!canDebug, 'needs a machine on which a debugger may attach');
  const complaint = `${scene.home}/lib of someone@${hostname()} --token hunter2`;
  writeFileSync(`${scene.home}/gdb`, `#!/bin/sh\necho '${complaint}' >&2\n`, { mode: 0o755 });
  const result = await runSelfTest(scene, { HONK_DEBUGGER: './gdb', USER: 'someone' });
  expect(result).toMatchObject({
    exitCode: 10,
    status: 'error',
    statuses: { debugger: 'failed', inspector: 'passed', tidy: 'passed' },
  });
  expect(result.facts.report).toMatch(/~\/lib of <user>@(<host>|localhost) --token \*\*\*/);
  expect(JSON.stringify(result.facts)).not.toMatch(/hunter2|someone/);
});
