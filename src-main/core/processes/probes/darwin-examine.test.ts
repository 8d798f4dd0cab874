import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { logTo } from '../../../system/log.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { TELLING_VARIABLES } from '../observation.ts';
import { parseEnvironmentAfter } from './darwin-ps-details.ts';
import { DarwinProbe } from './helper.ts';

const STARTED = 'Wed Jul  8 15:37:10 2026';
const START_SECS = Date.parse(`${STARTED} UTC`) / 1000;
const AGENT = {
  // Above any PID that this process could have.
  pid: 5_000_000,
  startId: String(START_SECS),
  descriptors: [5, 6, 7].map((fd) => ({ fd, pty: '218', end: 'master' })),
};
const FELL_BACK = expect.stringMatching(/^Taking a closer look through lsof/);

const print = (...lines) => `cat <<'END'\n${lines.join('\n')}\nEND`;
const psLine = ({ pid = AGENT.pid, tdev = '??', stat = 'S', time = '1:02.50', rest = '' } = {}) =>
  `${pid} ${tdev} ${stat}   ${time} ${STARTED}     node agent.js${rest}`;
const ps = (row = {}, withEnvironment = print(psLine({ ...row, rest: ' KEY=hunter2 TMUX=/tmp/a b,1,0' }))) =>
  `case "$*" in *-E*) ${withEnvironment}\n;; *) ${print(psLine(row), psLine({ pid: process.pid }))}\n;; esac`;
const lsof = (files, others = []) =>
  `${print(`p${process.pid}`, `p${AGENT.pid}`, 'fcwd\ntDIR\nn/work', ...files)}
  case "$*" in *' -p '*) ;; *) ${print('p7000000', ...others)}\n;; esac; exit 1`;
const pipe = (fd, handle, peer) => `f${fd}\ntPIPE\nd0x${handle}\nn${peer ? `->0x${peer}` : ''}`;
const NULL_STDIN = 'f0\ntCHR\nr0x3000002\nn/dev/null';
const helper = (processes, variables = TELLING_VARIABLES) =>
  print(JSON.stringify({ v: 1, type: 'examine', data: { variables, processes } }));

/** Examines with real programs that print what a Mac's would. There is no helper unless one is given. */
async function examine(scene, scripts, subjects = [AGENT]) {
  vi.stubEnv('HONK_HELPER', `${scene.home}/helper`);
  const record = `${scene.home}/calls`;
  for (const [name, script] of Object.entries({ lsof: lsof([NULL_STDIN]), ps: ps(), ...scripts })) {
    writeFileSync(`${scene.home}/${name}`, `#!/bin/sh\necho ${name} >> '${record}'\n${script}\n`, {
      mode: 0o755,
    });
  }
  const logged = [];
  logTo((line) => logged.push(line));
  const probe = new DarwinProbe({ lsof: `${scene.home}/lsof`, ps: `${scene.home}/ps`, timeLimitMs: 20_000 });
  const found = await probe.examine(subjects);
  const calls = existsSync(record) ? readFileSync(record, 'utf8').trim().split('\n') : [];
  const evidence = found.get(subjects[0]);
  const kinds = evidence?.openFiles?.map(({ fd, kind }) => `${fd} ${kind}`);
  return { found, evidence, kinds, logged, calls };
}

test('with no subjects, no program is started', async ({ scene }) => {
  expect(await examine(scene, { helper: helper([]) }, [])).toMatchObject({ calls: [], logged: [] });
});

test('lsof and ps give the evidence when the helper is missing', async ({ scene }) => {
  const { evidence, logged, calls } = await examine(scene, {});
  expect(evidence).toEqual({
    openFiles: [{ fd: 0, kind: 'null device' }],
    environment: { TMUX: '/tmp/a b,1,0' },
    cpuTime: 62.5,
    hasTerminal: false,
    isBeingDebugged: false,
  });
  expect(logged).toEqual([FELL_BACK]);
  // No pipe is in question, so other processes are not listed.
  expect(calls).toEqual(['lsof', 'ps', 'ps']);
});

test('each descriptor has its kind, but for revoked ones and the observed PTYs', async ({ scene }) => {
  const files = [
    'f0\nn(revoked)',
    'f1\ntREG\nn/work/log',
    'f2\ntCHR\nr0x2000000\nn/dev/tty',
    'f3\ntKQUEUE\nncount=0, state=0xa',
    'f4\ntFIFO\nn/tmp/fifo',
    'f5\ntCHR\nr0xf0000da\nn/dev/ptmx',
    'f6\ntCHR\nr0xf000001\nn/dev/ptmx',
    'f7\ntunix\nd0x1\nn->0x2',
  ];
  const { kinds } = await examine(scene, { lsof: lsof(files) });
  expect(kinds).toEqual(['1 file', '2 other', '3 other', '4 pipe', '6 other', '7 socket']);
});

test('a pipe is its own only with both ends here and none elsewhere', async ({ scene }) => {
  const own = [pipe(10, 'a', 'b'), pipe(11, 'b', 'a')];
  const rest = [pipe(12, 'c', 'd'), pipe(13, 'd', 'c'), pipe(14, 'e', 'f'), pipe(15, '9')];
  const others = [pipe(3, 'd', 'c'), 'f4\nnpipe: FD unavailable'];
  const { kinds } = await examine(scene, { lsof: lsof([...own, ...rest], others) });
  expect(kinds).toEqual(['10 own pipe', '11 own pipe', '12 pipe', '13 pipe', '14 pipe', '15 pipe']);

  const inDoubt = await examine(scene, { lsof: lsof(own, ['f4\nnpipe: Operation not permitted']) });
  expect(inDoubt.kinds).toEqual(['10 pipe', '11 pipe']);
});

test.for([
  ['one is unreadable', [NULL_STDIN, 'f1\nnvnode: Operation not permitted']],
  ['one is of an unknown type', [NULL_STDIN, 'f9\ntCHAN\nn']],
  ['the list is unreadable', ['ferr\nnFD info error: Operation not permitted']],
  ['none is listed', []],
])('the descriptors prove nothing when %s', async ([, files], { scene }) => {
  expect((await examine(scene, { lsof: lsof(files) })).evidence.openFiles).toBeNull();
});

test('a console and a debugger are seen, and a CPU time of zero is none', async ({ scene }) => {
  const { evidence } = await examine(scene, { ps: ps({ tdev: '0/0', stat: 'SX', time: '0:00.00' }) });
  expect(evidence).toMatchObject({ hasTerminal: true, isBeingDebugged: true, cpuTime: null });
});

test('a zombie, and a PID that changed hands, are left out', async ({ scene }) => {
  expect((await examine(scene, { ps: ps({ stat: 'Z' }) })).found.size).toBe(0);
  expect((await examine(scene, {}, [{ ...AGENT, startId: '1' }])).found.size).toBe(0);
});

test.for([
  ['x', 'x A=b', {}],
  ['x', 'x AGENCY_WORKTREE_PATH=/my work/a TMUX_PANE=%1', { AGENCY_WORKTREE_PATH: '/my work/a' }],
  ['x TMUX=argument', 'x TMUX=argument TMUX=a', { TMUX: 'a' }],
  ['x', 'x', null],
  ['x', 'y A=b', null],
  ['title TMUX=a', 'title TMUX=a A=b', null],
  ['x', 'x A=b TMUX=forged TMUX=a', null],
  ['x', 'x AGENCY_WORKTREE_PATH=/my work/a=b', null],
  ['x', 'x AGENCY_WORKTREE_PATH=/cafM-CM-)', null],
])('after "%s", the environment in "%s" is %j', ([command, printed, environment]) => {
  expect(parseEnvironmentAfter(command, printed)).toEqual(environment);
});

test.for([
  ['lsof prints nothing', { lsof: 'exit 1' }],
  ['ps prints another format', { ps: 'echo KEY=hunter2' }],
  ['ps -E fails', { ps: ps({}, 'echo KEY=hunter2; echo KEY=hunter2 >&2; exit 2') }],
  ['ps -E crashes', { ps: ps({}, 'echo KEY=hunter2; kill -KILL $$') }],
])('there is no evidence, and no secret in the log, when %s', async ([, scripts], { scene }) => {
  const { found, logged } = await examine(scene, scripts);
  expect(found.size).toBe(0);
  expect(logged).toEqual([FELL_BACK, expect.stringMatching(/^Could not take a closer look/)]);
  expect(logged.join()).not.toContain('hunter2');
});

test('the helper is preferred, and what it leaves out is null', async ({ scene }) => {
  const row = { pid: AGENT.pid, start_secs: START_SECS, has_terminal: true, traced: false };
  const { evidence, calls, logged } = await examine(scene, { helper: helper([row]) });
  expect(evidence).toEqual({
    openFiles: null,
    environment: null,
    cpuTime: null,
    hasTerminal: true,
    isBeingDebugged: false,
  });
  expect([calls, logged]).toEqual([['helper'], []]);
  expect((await examine(scene, { helper: helper([{ ...row, start_secs: 1 }]) })).found.size).toBe(0);
});

test.for([
  ['does not know the command', 'echo usage >&2; exit 1'],
  ['does not look for every variable', helper([], ['TMUX'])],
])('lsof takes over from a helper that %s', async ([, script], { scene }) => {
  expect(await examine(scene, { helper: script })).toMatchObject({
    kinds: ['0 null device'],
    logged: [FELL_BACK],
  });
});
