import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { logTo } from '../../../system/log.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { MissingPrerequisite } from '../observation.ts';
import { splitCommand } from './darwin-formats.ts';
import { disagreements } from './disagreements.ts';
import { DarwinProbe } from './helper.ts';

const STARTED = 'Wed Jul  8 15:37:10 2026';
const PS = `    1     0     0     4004 ??       Ss     0.0  20032 ${STARTED}     /sbin/launchd
${process.pid}     1   501     4004 ??       R      1.5  40960 ${STARTED}     node honk.js
  610     1   501     4084 ??       S      0.1 204800 ${STARTED}     /Applications/Claude.app/Contents/MacOS/Claude
  700     1   501     4084 ??       S      0.0   1024 ${STARTED}     /System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal
  701   700     0     4106 ttys000  Is     0.0   1024 ${STARTED}     login -pf me
  702   701   501     4006 ttys000  I+     0.0   1024 ${STARTED}     -zsh
  703   610   501     2004 ??       Z      0.0      0 ${STARTED}     <defunct>
  704     1    -2        4 ttys001  T      0.0      0 ${STARTED}     (worker)`;
const master = (fd, index) => `f${fd}\nr0x${(0xf000000 + index).toString(16)}\nn/dev/ptmx`;
const LEAKED = [2, 3, 4, 5, 218];
const LSOF = [
  `p${process.pid}\nfcwd\nn/`,
  'p610\nfcwd\nn/work\nftxt\nn/Applications/Claude.app/Contents/MacOS/Claude\nftxt\nn/usr/lib/dyld\nf3\nn(revoked)',
  ...LEAKED.map((index) => master(40 + index, index)),
  master(99, 218),
  `p700\n${master(5, 0)}`,
  'p702\nftxt\nn/bin/zsh\nf0\nr0x10000000\nn/dev/ttys000\nf10\nr0x2000000\nn/dev/tty',
].join('\n');

/** Real programs that print what a Mac's would. */
function standIn(scene, scripts = {}) {
  vi.stubEnv('HONK_HELPER', `${scene.home}/helper`);
  const all = {
    lsof: `cat <<'END'\n${LSOF}\nEND\nexit 1`,
    ps: `[ "$LC_ALL$TZ" = CUTC ] && grep "^ *\${2#-o}" <<'END'\n${PS}\nEND`,
    sysctl: 'echo 511',
    ...scripts,
  };
  for (const [name, script] of Object.entries(all)) {
    if (script) writeFileSync(`${scene.home}/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const devFolder = `${scene.home}/dev`;
  mkdirSync(devFolder);
  for (const name of [
    'ptmx',
    'ttys0',
    'ttysf',
    ...[0, 1, ...LEAKED].map((index) => `ttys${String(index).padStart(3, '0')}`),
  ]) {
    writeFileSync(`${devFolder}/${name}`, '');
    utimesSync(`${devFolder}/${name}`, 0, 0);
  }
  const tools = Object.fromEntries(Object.keys(all).map((name) => [name, `${scene.home}/${name}`]));
  return new DarwinProbe({
    ...tools,
    devFolder,
    timeLimitMs: scripts.lsof?.includes('sleep') ? 1000 : 20_000,
  });
}

test('a Mac’s output feeds the same ledger', async ({ scene }) => {
  const { processes, ptys, pool } = await standIn(scene).observe();
  expect(pool).toEqual({ used: 7, max: 511 });
  expect(Object.assign(new Machine(), { processes, ptys }).usage()).toMatchObject({
    unattributed_ptys: 1,
    states: { leaked: 5, idle: 1, active: 0, orphaned: 0 },
    suspected_leaks: [
      {
        pid: 610,
        name: 'claude',
        folder: '/work',
        memory_mb: 200,
        action: 'manual',
        ptys: expect.arrayContaining(['/dev/ttys218']),
      },
    ],
  });
});

test('a process is identified by its start time, and a zombie is gone', async ({ scene }) => {
  const probe = standIn(scene);
  expect(await probe.identify(610)).toBe(String(Date.UTC(2026, 6, 8, 15, 37, 10) / 1000));
  expect([await probe.identify(703), await probe.identify(99_998)]).toEqual([null, null]);
});

test.for([
  ['lsof prints nothing', { lsof: 'exit 1' }, /lsof did not list/],
  ['lsof hangs', { lsof: 'exec sleep 60' }, /did not finish within/],
  ['lsof crashes midway', { lsof: `echo p${process.pid}; kill -KILL $$` }, /SIGKILL/],
  ['lsof is missing', { lsof: null }, MissingPrerequisite],
  ['ps prints nothing', { ps: 'exit 1' }, /ps did not list/],
  [
    'ps speaks German',
    { ps: 'echo "1 0 0 4004 ?? Ss 0,2 20032 Mi. 29 Juli 15:37:10 2026 launchd"' },
    /unknown format/,
  ],
  ['sysctl fails', { sysctl: 'exit 1' }, /ptmx_max/],
])('a scan fails, and reports no zero, when %s', async ([, scripts, error], { scene }) => {
  await expect(standIn(scene, scripts).observe()).rejects.toThrow(error);
});

test('a path with spaces is put together again', () => {
  const script = '/Users/me/claude notes/x.js';
  expect(splitCommand(`node ${script} /tmp a`, (file) => file === script)).toEqual([
    'node',
    script,
    '/tmp',
    'a',
  ]);
});

test('the helper is preferred, lsof takes over when it fails, and their differences are named', async ({
  scene,
}) => {
  const row = {
    parent_pid: 1,
    uid: 501,
    start_secs: Date.parse(`${STARTED} UTC`) / 1000,
    start_micros: 0,
    state: 'sleeping',
    terminal: -1,
    leads_session: false,
    forked_without_exec: false,
    ignores_hangup: false,
    cpu_secs: 0,
    resident_bytes: 0,
    argv: ['x', ''],
  };
  const descriptors = [
    { fd: 5, index: 1, master: true },
    { fd: 6, index: -1, master: false },
  ];
  const data = {
    pool_max: 511,
    processes: [
      { ...row, pid: process.pid, descriptors: [] },
      { ...row, pid: 700, descriptors },
      { ...row, pid: 704, terminal: 1 },
    ],
  };
  const probe = standIn(scene, { helper: `echo '${JSON.stringify({ v: 1, type: 'scan', data })}'` });
  const viaHelper = await probe.observe();
  expect(viaHelper.processes[1]).toMatchObject({ argv: ['x'], holdsDevTty: true });
  expect(disagreements(viaHelper, await probe.observeWithLsof())).toEqual([
    'the PTYs of PID 700: master 1 or master 0',
  ]);

  writeFileSync(`${scene.home}/helper`, '#!/bin/sh\necho "{"');
  const logged = [];
  logTo((line) => logged.push(line));
  expect((await probe.observe()).processes).toHaveLength(8);
  await probe.observe();
  expect(logged).toEqual(['Scanning through lsof, which is slower: the helper printed garbage']);
});

test('a PTY with no master in sight is never taken for closed', async ({ scene }) => {
  const { ptys } = await standIn(scene).observeWithLsof();
  expect(ptys.filter(({ master: state }) => state !== 'open')).toMatchObject([{ id: '1', master: 'unseen' }]);
});

test('a helper that cannot exit is not waited for, and later ones avoid where it is stuck', async ({
  scene,
}) => {
  const row = {
    ...Object.fromEntries(['parent_pid', 'uid', 'start_secs', 'start_micros'].map((key) => [key, 1])),
    ...Object.fromEntries(
      ['leads_session', 'forked_without_exec', 'ignores_hangup'].map((key) => [key, false]),
    ),
    state: 'sleeping',
    terminal: -1,
    cpu_secs: 0,
    resident_bytes: 0,
    argv: [],
    descriptors: [],
  };
  const processes = [
    { ...row, pid: process.pid },
    { ...row, pid: 700, stalled: 'folder' },
  ];
  const line = JSON.stringify({ v: 1, type: 'scan', data: { pool_max: 511, processes } });
  const [calls, dead] = [`${scene.home}/calls`, `${scene.home}/dead`];
  writeFileSync(dead, '');
  const probe = standIn(scene, {
    helper: `echo "$*" > '${calls}'; echo '${line}'; while [ $# = 1 ] && [ -e '${dead}' ]; do sleep 0.05; done`,
  });
  const argumentsOfScan = async () => {
    expect((await probe.observeWithHelper()).processes[1].hasStalled).toBe(true);
    return readFileSync(calls, 'utf8').trim();
  };
  expect([await argumentsOfScan(), await argumentsOfScan()]).toEqual(['scan', 'scan 700:folder']);
  rmSync(dead);
  await expect.poll(argumentsOfScan).toBe('scan');
});
