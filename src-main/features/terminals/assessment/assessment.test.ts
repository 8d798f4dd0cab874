import { describe, expect, test } from 'vitest';
import { Machine, SELF_PID } from '../../../testing/machine.ts';
import { verdictOn } from '../findings/judge.ts';
import { score } from '../findings/score.ts';

function leaker(details = {}, command = 'gemini', count = 10) {
  const machine = new Machine();
  const agent = machine.run(command, details);
  const ptys = machine.leak(agent, count);
  return { machine, agent, ptys };
}
const findings = (machine, ...rest) => machine.usage(...rest).suspected_leaks;
const repeat = (count, make) => Array.from({ length: count }, () => make());

test.each([
  ['gemini', 4, []],
  ['gemini', 5, [{ kind: 'leak', action: 'clean', frees: 5, ends: [] }]],
  ['server', 8, []],
  ['server', 9, [{ kind: 'leak', action: 'manual' }]],
  ['tmux', 9, [{ kind: 'leak', action: 'manual' }]],
])('%s with %i leaked PTYs', (command, count, expected) => {
  expect(findings(leaker({}, command, count).machine)).toMatchObject(expected);
});

test('leaked and idle PTYs count together for an agent, and never for a host', () => {
  const { machine, agent } = leaker({}, 'gemini', 2);
  const shells = repeat(3, () => machine.session(agent));
  const tmux = machine.run('tmux');
  repeat(30, () => machine.session(tmux));
  expect(findings(machine)).toMatchObject([
    { kind: 'idle_shells', action: 'clean', frees: 5, ends: shells.map(({ pid }) => ({ pid })) },
  ]);
  expect(machine.usage().heavy_users.map(({ name }) => name)).toEqual(['tmux', 'gemini']);
});

test('forgotten pagers are a finding, but are left to a person', () => {
  const { machine, agent } = leaker({}, 'gemini', 0);
  repeat(9, () => machine.session(agent, 'less'));
  expect(findings(machine)).toMatchObject([{ kind: 'stale', action: 'manual', frees: 9 }]);
});

test('closed panes that detached helpers pin are a finding of any program, and its own quiet panes are not', () => {
  const machine = new Machine();
  const [host, tmux] = [machine.run('pane-host'), machine.run('tmux')];
  const detached = { leadsSession: false, controllingPty: null };
  const helpers = repeat(9, () => machine.runOn(machine.open(host), 'gitstatusd', detached));
  repeat(30, () => machine.session(tmux, 'less'));
  repeat(30, () => machine.runOn(machine.open(tmux), 'worker', { ...detached, parentPid: tmux.pid }));
  repeat(30, () => machine.runOn(machine.open(tmux), 'nohup-job', { parentPid: 1 }));
  repeat(30, () => machine.runOn(machine.open(tmux, { silentSecs: 5 }), 'logger', detached));
  const serial = machine.run('serial-bridge');
  repeat(12, () => machine.hold(machine.run('socat'), machine.open(serial), 'slave'));
  expect(findings(machine)).toMatchObject([
    {
      pid: host.pid,
      remedies: [{ kind: 'end', targets: helpers.map(({ pid }) => ({ pid })) }, { kind: 'end' }],
      kind: 'stale',
      action: 'manual',
      frees: 0,
      advice: expect.stringContaining(`9 gitstatusd processes (such as PID ${helpers[0].pid})`),
    },
  ]);
});

test('many small leakers add up by program', () => {
  const machine = new Machine();
  repeat(10, () => machine.leak(machine.run('claude'), 3));
  expect(machine.usage().programs).toMatchObject([{ name: 'claude', process_count: 10, leaked_count: 30 }]);
});

test('a finding lists its remedies, with the reason why one is not available', () => {
  const { machine, agent } = leaker();
  const remedies = (settings) => findings(machine, settings)[0].remedies;
  expect(remedies()).toEqual([
    { kind: 'release', frees: 0, available: false, reason: 'gdb is not installed' },
    { kind: 'end', frees: 10, available: true, reason: null },
  ]);
  expect(remedies({ safety: { protect: ['gemini'] } })).toMatchObject([
    { available: false, reason: expect.stringContaining('safety.protect') },
    { available: false, reason: expect.stringContaining('safety.protect') },
  ]);
  Object.assign(agent, { state: 'stopped', evidence: { isBeingDebugged: true } });
  expect(remedies()).toMatchObject([
    { kind: 'release', available: false },
    { available: false, reason: expect.stringContaining('Detach the debugger') },
  ]);
  expect(machine.plan({ mode: 'force', targets: [agent] }).targets).toHaveLength(1);
});

describe('an abandoned agent is still left to a person when', () => {
  test.each([
    [
      'a stranger holds all the same PTYs',
      'free none',
      ({ machine, agent }) => machine.run('mcp', { descriptors: agent.descriptors }),
    ],
    [
      'a protected shell would go with it',
      'also end fish',
      ({ machine, agent }) => machine.session(agent, 'fish'),
    ],
    [
      'it leads a session with other work in it',
      'also end vim',
      ({ machine, agent }) => {
        const pty = machine.open(agent);
        machine.hold(machine.runOn(pty, 'vim'), pty, 'master');
        machine.hold(agent, pty, 'slave', 2);
        Object.assign(agent, { leadsSession: true, controllingPty: pty.id });
      },
    ],
  ])('%s', (_, why, arrange) => {
    const scene = leaker();
    arrange(scene);
    expect(findings(scene.machine, { safety: { protect: ['fish'] } })).toMatchObject([
      { action: 'manual', action_reason: expect.stringContaining(why) },
    ]);
  });
});

test('frees follows hangups through inherited masters, and stops at a job that ignores them', () => {
  const { machine, agent } = leaker({}, 'gemini', 5);
  const [first, second] = [machine.session(agent), machine.session(agent)];
  machine.hold(second, { id: first.controllingPty }, 'master');
  machine.session(agent, 'nohup-job').ignoresHangup = true;
  expect(findings(machine)).toMatchObject([
    { pty_count: 8, frees: 7, ends: [{ pid: second.pid }, { pid: first.pid }] },
  ]);
});

test.each([
  ['below 100', { pid: 99 }, {}, {}],
  ['safety.allow_root', { uid: 0 }, {}, {}],
  ['safety.protect', {}, { safety: { protect: ['gem*'] } }, {}],
  ['settings file is broken', {}, {}, { problem: 'bad' }],
  ['HONK_SCOPE', {}, {}, { scope: '/wor' }],
  ['part of Honk', { argv: ['honk-sessions'] }, {}, {}],
])('never ends it: %s', (why, details, settings, context) => {
  expect(findings(leaker(details).machine, settings, context)).toMatchObject([
    { action: 'never', action_reason: expect.stringContaining(why) },
  ]);
});

test('never ends an ancestor, even when root is allowed', () => {
  const { machine, agent } = leaker({ uid: 0 });
  const settings = { safety: { allow_root: true } };
  expect(findings(machine, settings)).toMatchObject([{ action: 'clean' }]);
  machine.processes.find(({ pid }) => pid === SELF_PID).parentPid = machine.run('sh', {
    parentPid: agent.pid,
  }).pid;
  expect(findings(machine, settings)).toMatchObject([{ action: 'never' }]);
});

describe('orphans', () => {
  test('quiet shells are cleaned as a group, and a recently used one is not', () => {
    const machine = new Machine();
    repeat(2, () => machine.orphan());
    machine.runOn(machine.open(null, { master: 'closed', silentSecs: 1 }), 'bash');
    machine.orphan('bash', { silentSecs: 1 });
    expect(findings(machine).map(({ action, frees }) => [action, frees])).toEqual([
      ...repeat(3, () => ['clean', 3]),
      ['manual', 1],
    ]);
  });

  test('a disowned job is a finding only in a crowd, and is never cleaned', () => {
    const machine = new Machine();
    repeat(4, () => machine.orphan('backup'));
    expect(findings(machine)).toEqual([]);
    machine.orphan('backup');
    expect(findings(machine).map(({ action }) => action)).toEqual(repeat(5, () => 'manual'));
  });

  test('a shell that shares its PTY with a job is spared', () => {
    const machine = new Machine();
    const [alone, sharing] = repeat(2, () => machine.orphan());
    machine.runOn({ id: sharing.controllingPty }, 'backup', { leadsSession: false, ignoresHangup: true });
    expect(findings(machine)).toMatchObject([
      { pid: alone.pid, action: 'clean', frees: 1 },
      { pid: sharing.pid, action: 'manual' },
    ]);
  });
});

test('the score adds up', () => {
  expect(score({ ageSecs: 7200, parentPid: 7, cpuPercent: 0.1, memoryMb: 200 }, 87, true).total).toBe(924.21);
  expect(score({ ageSecs: 36_000, parentPid: 7, cpuPercent: 2, memoryMb: 50 }, 5, false).total).toBe(70.25);
  expect(score({ ageSecs: 0, parentPid: 1, cpuPercent: 0, memoryMb: 0 }, 0, false).total).toBe(30);
});

test('the app’s helper processes are part of Honk, and what it launches is not', () => {
  const machine = new Machine();
  const app = machine.run('/x/electron /x/dist/node/honk-app.js');
  const children = ['/x/electron --type=renderer', '/y/browser --type=renderer'].map((command) =>
    machine.run(command, { parentPid: app.pid }),
  );
  const assessment = machine.assess();
  expect(children.map((child) => verdictOn(assessment, child).action)).toEqual(['never', 'manual']);
});
