import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { afterEach, expect, vi } from 'vitest';
import { MIB, MINUTE_MS } from '../../../contract/units.ts';
import { logTo } from '../../../system/log.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { MARK_VARIABLES } from '../details.ts';
import { scanSchema, toObservedProcess } from './helper-scan.ts';
import { DarwinProbe } from './helper.ts';

const STARTED = 'Wed Jul  8 15:37:10 2026';
const START_SECS = Date.parse(`${STARTED} UTC`) / 1000;
// Above any PID that this process could have.
const JOB = {
  pid: 5_000_000,
  startId: String(START_SECS),
  executable: '/bin/node',
  descriptors: [],
  memoryMb: 2,
};
const OTHER = { ...JOB, pid: 5_000_001 };
const DETAILS = ['marks', 'memory', 'sockets', 'streams'];
const FELL_BACK = expect.stringMatching(/^Reading details through lsof/);

const print = (...lines) => `cat <<'END'\n${lines.join('\n')}\nEND`;
const helper = (type, ...rows) => print(JSON.stringify({ v: 1, type, data: { processes: rows } }));
const row = ({ pid }, detail) => ({ pid, start_secs: START_SECS, detail });
const psLine = (pid, rest = '') => `${pid} ?? S 0:01.00 ${STARTED} node job.js${rest}`;
const ps = (withEnvironment = print(psLine(JOB.pid, ' KEY=hunter2 CLAUDE_PID=7'))) =>
  `case "$*" in *-E*) ${withEnvironment}\n;; *) ${print(psLine(JOB.pid), psLine(process.pid))}\n;; esac`;
const lsof = (files, others = []) =>
  `${print(`p${process.pid}`, `p${JOB.pid}`, ...files)}
  case "$*" in *' -p '*) ;; *) ${print(...others)}\n;; esac; exit 1`;
const tcp = (fd, name, state) => `f${fd}\ntIPv6\nd0x1\nPTCP\nn${name}\nTST=${state}\nTQR=0\nTQS=0`;
const LISTENER = tcp(3, '*:3000', 'LISTEN');

/** Real programs that print what a Mac's would. There is no helper unless one is given. */
function standIn(scene, scripts = {}) {
  vi.stubEnv('HONK_HELPER', `${scene.home}/helper`);
  const record = `${scene.home}/calls`;
  const system = { timeLimitMs: 20_000 };
  for (const [name, script] of Object.entries({ lsof: lsof([LISTENER]), ps: ps(), ...scripts })) {
    system[name] = `${scene.home}/${name}`;
    writeFileSync(system[name], `#!/bin/sh\necho ${name} "$@" >> '${record}'\n${script}\n`, { mode: 0o755 });
  }
  const logged = [];
  logTo((line) => logged.push(line));
  /** The command lines since it was last called. */
  const takeCalls = () => {
    const calls = existsSync(record) ? readFileSync(record, 'utf8').trim().split('\n') : [];
    rmSync(record, { force: true });
    return calls;
  };
  return { details: new DarwinProbe(system).details, logged, takeCalls };
}

afterEach(() => vi.restoreAllMocks());

test.for(DETAILS)('%s of nobody, or of the unreadable, starts no program', async (detail, { scene }) => {
  const { details, takeCalls, logged } = standIn(scene, { helper: 'exit 1' });
  const unreadable = [
    { ...JOB, descriptors: null },
    { ...OTHER, state: 'zombie' },
  ];
  expect([await details[detail]([]), await details[detail](unreadable)]).toEqual([new Map(), new Map()]);
  expect([takeCalls(), logged]).toEqual([[], []]);
});

const STREAMS = { stdin: 'deserted', stdout: 'revoked', feeders: [7] };
test.for([
  ['marks', { entries: ['TMUX=a=b', 'CLAUDE_PID='] }, { TMUX: 'a=b', CLAUDE_PID: '' }],
  ['memory', 4096, 4096],
  ['sockets', { ports: [80], connections: [] }, { ports: [80], connections: [], usesDisplay: false }],
  ['sockets', { ports: [] }, { ports: [], connections: null, usesDisplay: false }],
  ['streams', STREAMS, STREAMS],
])('the helper’s %s %j count while the start time matches', async ([detail, printed, read], { scene }) => {
  const { details, logged } = standIn(scene, {
    helper: helper(detail, row(JOB, printed), row(OTHER, printed)),
  });
  const found = await details[detail]([JOB, { ...OTHER, startId: '1' }, { ...JOB, pid: 9 }]);
  expect([[...found], logged]).toEqual([[[JOB, read]], []]);
});

test('marks are asked for once for each program of a process, even when withheld', async ({ scene }) => {
  const { details, takeCalls } = standIn(scene, {
    helper: helper('marks', row(JOB, { entries: [] }), row(OTHER, {})),
  });
  const asked = (...pids) => [`helper marks ${MARK_VARIABLES.join()} ${pids.join(' ')}`];
  const missed = { ...JOB, pid: 9 };
  await details.marks([JOB, OTHER, missed]);
  expect(takeCalls()).toEqual(asked(JOB.pid, OTHER.pid, missed.pid));

  await details.marks([OTHER]);
  expect([...(await details.marks([{ ...JOB }, OTHER]))]).toEqual([[JOB, {}]]);
  expect(takeCalls()).toEqual([]);

  for (const change of [missed, { executable: '/bin/sh' }, { startId: '1' }, { forkedWithoutExec: true }]) {
    const changed = { ...JOB, ...change };
    await details.marks([changed, OTHER]);
    expect(takeCalls()).toEqual(asked(changed.pid));
  }
});

test('the marks of a process that is no longer named are forgotten', async ({ scene }) => {
  const { details, takeCalls } = standIn(scene, { helper: helper('marks', row(JOB, {}), row(OTHER, {})) });
  await details.marks([JOB, OTHER]);
  takeCalls();
  const muchLater = performance.now() + 60 * MINUTE_MS;
  vi.spyOn(performance, 'now').mockReturnValue(muchLater);
  await details.marks([JOB]);
  await details.marks([JOB, OTHER]);
  expect(takeCalls()).toEqual([`helper marks ${MARK_VARIABLES.join()} ${OTHER.pid}`]);
});

test.for([
  ['is missing', {}],
  ['is too old', { helper: 'echo usage >&2; exit 1' }],
  ['prints garbage', { helper: 'echo KEY=hunter2' }],
])('lsof and ps take over from a helper that %s', async ([, scripts], { scene }) => {
  const { details, logged } = standIn(scene, scripts);
  const read = [];
  for (const detail of DETAILS) read.push((await details[detail]([JOB])).get(JOB));
  expect(read).toEqual([
    { CLAUDE_PID: '7' },
    2 * MIB,
    { ports: [3000], connections: [], usesDisplay: false },
    { stdin: 'other', stdout: 'other', feeders: [] },
  ]);
  expect(logged).toEqual([FELL_BACK]);
});

test.for([
  ['withheld', ''],
  ['ambiguous', ' A=b CLAUDE_PID=1 CLAUDE_PID=2'],
])('ps gives no marks for an environment that is %s, and is not asked again', async ([, rest], { scene }) => {
  const { details, takeCalls } = standIn(scene, { ps: ps(print(psLine(JOB.pid, rest))) });
  expect([await details.marks([JOB]), takeCalls().length]).toEqual([new Map(), 2]);
  expect([await details.marks([JOB]), takeCalls().length]).toEqual([new Map(), 0]);
});

test('ps is asked again about a process that it missed', async ({ scene }) => {
  const { details, takeCalls } = standIn(scene, { ps: ps('exit 1') });
  await details.marks([JOB]);
  expect([await details.marks([JOB]), takeCalls().length]).toEqual([new Map(), 4]);
});

test.for(['marks', 'sockets', 'streams'])(
  'without the helper, %s of a reused PID are left out',
  async (detail, { scene }) => {
    expect(await standIn(scene).details[detail]([{ ...JOB, startId: '1' }, OTHER])).toEqual(new Map());
  },
);

test.for([
  ['marks', { ps: ps('echo KEY=hunter2; echo KEY=hunter2 >&2; exit 2') }],
  ['sockets', { lsof: 'exit 1' }],
  ['streams', { ps: 'echo KEY=hunter2' }],
])('a failure to read %s gives none, and logs no secret', async ([detail, scripts], { scene }) => {
  const { details, logged } = standIn(scene, scripts);
  expect(await details[detail]([JOB])).toEqual(new Map());
  expect(logged).toEqual([FELL_BACK, expect.stringContaining(`Could not read the ${detail}`)]);
  expect(logged.join()).not.toContain('hunter2');
});

test.for([
  ['a connection', tcp(4, '[::1]:3000->[::1]:50000', 'ESTABLISHED'), [3000]],
  ['one that is closing', tcp(4, '[::1]:3000->[::1]:50000', 'CLOSE_WAIT'), []],
  ['UDP', 'f4\ntIPv4\nPUDP\nn*:5353', []],
  ['one with no port', tcp(4, '*:*->[::1]:50000', 'ESTABLISHED'), null],
  ['one with no state', 'f4\ntIPv4\nPTCP\nn127.0.0.1:1->127.0.0.1:2', null],
  ['an unreadable socket', 'f4\nnsocket: Operation not permitted', null],
  ['a socket of another family', 'f4\ntsock\nn', null],
  ['a channel', 'f4\ntCHAN\nn', null],
])('lsof’s connections, with %s', async ([, file, connections], { scene }) => {
  const { details } = standIn(scene, { lsof: lsof([LISTENER, file]) });
  expect((await details.sockets([JOB])).get(JOB)).toEqual({ ports: [3000], connections, usesDisplay: false });
});

test.for([
  ['a pipe with no peer', 'tPIPE\nd0xa\nn', 'deserted'],
  ['one with bytes left', 'tPIPE\nd0xa\nn, cnt=3', 'deserted'],
  ['an unreadable pipe', 'tPIPE\nnpipe: Operation not permitted', 'other'],
  ['one with hidden handles', 'tPIPE\nd0x0\nn', 'other'],
  ['a Unix socket', 'tunix\nd0xa\nn->(none)', 'other'],
  ['a closed terminal', 'n(revoked)', 'revoked'],
])('lsof’s streams, for %s', async ([, file, stream], { scene }) => {
  const { details, takeCalls } = standIn(scene, { lsof: lsof([`f0\n${file}`, `f1\n${file}`]) });
  expect((await details.streams([JOB])).get(JOB)).toEqual({ stdin: stream, stdout: stream, feeders: [] });
  expect(takeCalls().filter((call) => call.startsWith('lsof'))).toHaveLength(1);
});

test('lsof’s feeders hold the other end of the pipe', async ({ scene }) => {
  const [reader, writer] = ['f0\ntPIPE\nd0xa\nn->0xb', 'f5\ntPIPE\nd0xb\nn->0xa'];
  const others = ['p7000000', writer, writer, 'p7000001', reader, 'p7000002', writer];
  const { details } = standIn(scene, { lsof: lsof([reader], others) });
  expect((await details.streams([JOB])).get(JOB)).toMatchObject({
    stdin: 'other',
    feeders: [7_000_000, 7_000_002],
  });
});

test('netstat gives the ports that anyone listens on', async ({ scene }) => {
  const netstat = print(
    'Active Internet connections (including servers)',
    'Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)',
    'tcp4       0      0  127.0.0.1.50000        127.0.0.1.3000         ESTABLISHED',
    'tcp46      0      0  *.3000                 *.*                    LISTEN     ',
    'tcp6       0      0  fe80::1%lo0.631        *.*                    LISTEN     ',
    'tcp4       0      0  *.*                    *.*                    CLOSED     ',
  );
  expect(await standIn(scene, { netstat }).details.listeningPorts()).toEqual(new Set([3000, 631]));
});

test.for([
  ['prints nothing', 'exit 0'],
  ['prints another format', 'echo tcp4 localhost:3000 LISTEN'],
  ['fails', 'exit 2'],
])('no port passes for free when netstat %s', async ([, netstat], { scene }) => {
  await expect(standIn(scene, { netstat }).details.listeningPorts()).rejects.toThrow(/netstat/);
});

test('a scan gives the session and the CPU time, where the helper has them', () => {
  const flags = { leads_session: false, forked_without_exec: false, ignores_hangup: false };
  const identity = { pid: 7, parent_pid: 1, uid: 501, start_secs: 1, start_micros: 0 };
  const older = {
    ...identity,
    ...flags,
    state: 'sleeping',
    terminal: -1,
    cpu_secs: 0,
    resident_bytes: 0,
    argv: [],
  };
  const { processes } = scanSchema.parse({
    pool_max: 511,
    processes: [older, { ...older, session_id: 5, cpu_secs: 1.5 }],
  });
  const observed = processes.map((each) => toObservedProcess(each, Date.now()));
  expect(observed.map(({ sessionId, cpuSecs }) => [sessionId, cpuSecs])).toEqual([
    [undefined, undefined],
    [5, 1.5],
  ]);
});
