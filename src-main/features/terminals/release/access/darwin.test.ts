import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { afterEach, expect, vi } from 'vitest';
import which from 'which';
import { logTo } from '../../../../system/log.ts';
import { liveTest as test } from '../../../../testing/live.ts';
import { MACOS_TOOLS } from './darwin-tools.ts';
import { DarwinAccess } from './darwin.ts';
import { howToWaivePassword } from './password-waiver.ts';

afterEach(() => vi.restoreAllMocks());

/** A probe whose tools are real programs that print what a Mac's would. One that is not given is missing. */
function mac(scene, scripts) {
  const record = `${scene.home}/calls`;
  const install = (name, script) =>
    writeFileSync(`${scene.home}/${name}`, `#!/bin/sh\necho "${name} $*" >> '${record}'\n${script}\n`, {
      mode: 0o755,
    });
  for (const [name, script] of Object.entries(scripts)) install(name, script);
  vi.stubEnv('HONK_HELPER', `${scene.home}/helper`);
  vi.stubEnv('HONK_DEBUGGER', '');
  const logged = [];
  logTo((line) => logged.push(line));
  const tools = Object.fromEntries(Object.keys(MACOS_TOOLS).map((name) => [name, `${scene.home}/${name}`]));
  const executable = `${scene.home}/agent`;
  writeFileSync(executable, '');
  return {
    access: new DarwinAccess(tools),
    subject: { uid: process.geteuid(), executable },
    install,
    logged,
    calls: () => (existsSync(record) ? readFileSync(record, 'utf8').trim().split('\n') : []),
  };
}

function letAMinutePass() {
  const later = performance.now() + 61_000;
  vi.spyOn(performance, 'now').mockReturnValue(later);
}

const developerMode = (state) => `echo 'Developer mode is currently ${state}.'`;
const signed = (flags, { extra = '', entitlements = '' } = {}) =>
  `printf 'Executable=/a\\nCodeDirectory v=20500 size=9 flags=${flags} hashes=3+7 location=embedded\\n${extra}' >&2
  echo '<plist><dict>${entitlements}</dict></plist>'`;
const taskAllow = (value) => ({ entitlements: `<key>com.apple.security.get-task-allow</key><${value}/>` });
const PLATFORM = { extra: 'Platform identifier=16\\n' };

test('lldb is found once the tools are installed, and is never run to find out', async ({ scene }) => {
  const { access, install, calls } = mac(scene, { xcodeSelect: 'exit 2' });
  const missing = { obstacle: expect.stringContaining('xcode-select --install') };
  expect(await access.findDebugger()).toEqual(missing);

  mkdirSync(`${scene.home}/tools/usr/bin`, { recursive: true });
  install('tools/usr/bin/lldb', '');
  install('xcodeSelect', `echo ${scene.home}/tools`);
  install('devToolsSecurity', developerMode('enabled'));
  install('id', 'echo staff admin');
  expect(await access.findDebugger()).toEqual(missing);
  letAMinutePass();
  expect(await access.findDebugger()).toEqual({
    file: `${scene.home}/tools/usr/bin/lldb`,
    asksForPassword: false,
  });
  expect(calls()).toEqual([
    'xcodeSelect -p',
    'xcodeSelect -p',
    'devToolsSecurity -status',
    `id -Gn ${userInfo().username}`,
  ]);
});

test.for([{ xcodeSelect: 'echo /removed/by/an/upgrade' }, {}])(
  'developer tools that are not there give no debugger: %j',
  async (scripts, { scene }) => {
    expect(await mac(scene, scripts).access.findDebugger()).toHaveProperty('obstacle');
  },
);

test.for([{ devToolsSecurity: developerMode('disabled') }, { devToolsSecurity: 'exit 1' }, {}])(
  'HONK_DEBUGGER comes first, and a password is expected unless developer mode is on: %j',
  async (scripts, { scene }) => {
    const { access } = mac(scene, { mine: '', id: 'echo staff admin', ...scripts });
    vi.stubEnv('HONK_DEBUGGER', `${scene.home}/mine`);
    expect(await access.findDebugger()).toEqual({ file: `${scene.home}/mine`, asksForPassword: true });
  },
);

test.for([
  ['echo staff everyone admin', false, false],
  ['echo staff _developer', false, false],
  ['echo staff _lpadmin _appserveradm', true, true],
  ['echo admin; exit 1', true, false],
])(
  'developer mode waives the password only for a group that may debug: %s',
  async ([id, asks, mustJoin], { scene }) => {
    const { access } = mac(scene, { mine: '', id, devToolsSecurity: developerMode('enabled') });
    vi.stubEnv('HONK_DEBUGGER', `${scene.home}/mine`);
    const found = await access.findDebugger();
    expect(found.asksForPassword).toBe(asks);
    expect(howToWaivePassword(found).includes('_developer')).toBe(mustJoin);
  },
);

test('a HONK_DEBUGGER that is no program is named', async ({ scene }) => {
  const { access, subject } = mac(scene, {});
  vi.stubEnv('HONK_DEBUGGER', subject.executable);
  expect((await access.findDebugger()).obstacle).toMatch(/^HONK_DEBUGGER names .*agent, which is not/);
});

test.for([
  ['ad hoc', signed('0x20002(adhoc,linker-signed)'), null],
  ['unsigned', 'echo "/a: code object is not signed at all" >&2; exit 1', null],
  ['hardened, with get-task-allow', signed('0x10000(runtime)', taskAllow(true)), null],
  ['hardened', signed('0x10000(runtime)'), 'hardened'],
  ['hardened, with get-task-allow off', signed('0x10002(adhoc,runtime)', taskAllow(false)), 'hardened'],
  ['restricted', signed('0x800(restrict)'), 'restricted'],
  ['Apple’s', signed('0x0(none)', PLATFORM), 'System Integrity Protection'],
  ['unreadable', 'echo "/a: Permission denied" >&2; exit 1', 'could not read its signature'],
  ['described in new words', 'echo hello >&2', 'could not read its signature'],
])('a binary that is %s', async ([, codesign, reason], { scene }) => {
  const csrutil = 'echo System Integrity Protection status: enabled.';
  const { access, subject } = mac(scene, { codesign, csrutil });
  expect(await access.whyNotAttachable(subject)).toEqual(reason && expect.stringContaining(reason));
});

test('Apple’s own binary is attachable with SIP off', async ({ scene }) => {
  const csrutil = 'echo System Integrity Protection status: disabled.';
  const { access, subject } = mac(scene, { codesign: signed('0x0(none)', PLATFORM), csrutil });
  expect(await access.whyNotAttachable(subject)).toBeNull();
});

test('another user’s process, or one whose file is unknown or gone, is not attachable', async ({ scene }) => {
  const { access, subject, calls } = mac(scene, { codesign: signed('0x2(adhoc)') });
  expect(await access.whyNotAttachable({ ...subject, uid: subject.uid + 1 })).toContain('another user');
  expect(await access.whyNotAttachable({ ...subject, executable: null })).toContain('could not read');
  rmSync(subject.executable);
  expect(await access.whyNotAttachable(subject)).toContain('could not read');
  expect(calls()).toEqual([]);
});

test('a signature is remembered until its file changes, and a failure for a minute', async ({ scene }) => {
  const { access, subject, install, calls, logged } = mac(scene, { codesign: 'exit 1' });
  await access.whyNotAttachable(subject);
  install('codesign', signed('0x2(adhoc)'));
  expect(await access.whyNotAttachable(subject)).toContain('could not read');
  expect(logged).toEqual([expect.stringContaining('codesign exited with 1')]);
  letAMinutePass();
  expect(await access.whyNotAttachable(subject)).toBeNull();

  install('codesign', signed('0x10000(runtime)'));
  letAMinutePass();
  expect(await access.whyNotAttachable(subject)).toBeNull();
  utimesSync(subject.executable, 1, 1);
  expect(await access.whyNotAttachable(subject)).toContain('hardened');
  expect(calls()).toHaveLength(3);
});

test('only codesign touches the file of a process that stalled, once a minute', async ({ scene }) => {
  const { access, subject, calls } = mac(scene, { codesign: signed('0x2(adhoc)') });
  // A `stat` of Honk's own would now fail.
  rmSync(subject.executable);
  const ask = () => access.whyNotAttachable({ ...subject, hasStalled: true });
  expect([await ask(), await ask(), calls().length]).toEqual([null, null, 1]);
  letAMinutePass();
  expect([await ask(), calls().length]).toEqual([null, 2]);
});

const descriptors = (fields) => {
  const data = { start_secs: 5, catches_sigusr1: true, terminals: [], terminals_in_use: [], ...fields };
  return `echo '${JSON.stringify({ v: 1, type: 'descriptors', data })}'`;
};

test('the helper says what is watched and caught', async ({ scene }) => {
  const { access, install, calls, logged } = mac(scene, { helper: descriptors({ watched: [3, 20] }) });
  expect([await access.readWatched(77), await access.catchesSigusr1(77)]).toEqual([new Set([3, 20]), true]);
  expect(calls()[0]).toBe('helper descriptors 77');
  install('helper', `${descriptors({})}; echo 'cannot read the kqueues' >&2`);
  expect([await access.readWatched(77), await access.catchesSigusr1(77)]).toEqual([null, true]);
  expect(logged).toEqual([expect.stringContaining('cannot read the kqueues')]);
});

test.for([
  [{}, 'is missing'],
  [{ helper: 'echo "PID 77 has gone" >&2; exit 1' }, 'has gone'],
  [{ helper: descriptors({ watched: 'all' }) }, 'malformed'],
])('without an answer from the helper, nothing is assumed: %j', async ([scripts, cause], { scene }) => {
  const { access, logged } = mac(scene, scripts);
  expect([await access.readWatched(77), await access.catchesSigusr1(77)]).toEqual([null, false]);
  expect(logged).toEqual([expect.stringContaining(cause)]);
});

test('only 127.0.0.1 is loopback, and a failure of lsof is not an empty list', async ({ scene }) => {
  const lsof = String.raw`printf 'p77\nf3\nn127.0.0.1:9229\nf4\nn*:80\nf5\nn[::1]:81\n'`;
  const { access, install } = mac(scene, { lsof });
  expect(await access.listenersOf(77)).toEqual([
    { port: 9229, isOnLoopback: true },
    { port: 80, isOnLoopback: false },
    { port: 81, isOnLoopback: false },
  ]);
  expect(access.sharesNetworkAndFiles(77)).toBe(true);
  install('lsof', 'echo "lsof: no" >&2; exit 1');
  await expect(access.isPortTaken(9229)).rejects.toThrow('lsof: no');
});

test('the real lsof sees a port come and go', async () => {
  const access = new DarwinAccess({ ...MACOS_TOOLS, lsof: await which('lsof') });
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  expect(await access.listenersOf(process.pid)).toContainEqual({ port, isOnLoopback: true });
  expect(await access.isPortTaken(port)).toBe(true);
  await once(server.close(), 'close');
  expect(await access.isPortTaken(port)).toBe(false);
});
