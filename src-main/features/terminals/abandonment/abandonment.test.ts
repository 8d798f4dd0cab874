import fc from 'fast-check';
import { expect, test } from 'vitest';
import { machines } from '../../../testing/generated-machines.ts';
import { Machine } from '../../../testing/machine.ts';

/** An agent with every proof, in one of the many ways that it can have them. */
function abandon(machine, shape = {}) {
  const { command = 'node /bin/gemini', leaks = 9, shells = 0, deadTerminal = false, files = [] } = shape;
  const openFiles = files.map((kind, index) => ({ fd: 300 + index, kind }));
  const agent = machine.run(command, { pid: 7000, evidence: { openFiles } });
  machine.leak(agent, leaks);
  for (let count = 0; count < shells; count++) machine.session(agent);
  if (deadTerminal) machine.hold(agent, machine.open(null, { master: 'closed' }), 'slave', 1);
  else openFiles.push({ fd: 1, kind: 'null device' });
  return agent;
}

const set = (details) => (_machine, agent) => Object.assign(agent, details);
const show = (evidence) => (_machine, agent) => Object.assign(agent.evidence, evidence);
const open = (fd, kind) => (_machine, agent) => agent.evidence.openFiles.push({ fd, kind });
const pass =
  (...words) =>
  (_machine, agent) =>
    Object.assign(agent, { argv: [...agent.argv, ...words] });
const terminalOn =
  (fd, host = 'xterm') =>
  (machine, agent) =>
    machine.hold(agent, machine.open(host && machine.run(host)), 'slave', fd);

/** Each takes one proof away, or makes it unreadable, with the words that a person should then see. */
const SPOILERS = [
  ['a quiet terminal as stdin', terminalOn(0), /in use: it is open in xterm on \/dev\/pts\/\d+$/],
  ['a quiet terminal as stderr', terminalOn(2), /open in xterm/],
  ['a terminal whose owner is hidden', terminalOn(0, null), /open in terminal \/dev\/pts/],
  ['a terminal on a higher descriptor', terminalOn(40), /open in xterm/],
  [
    'a controlling terminal',
    (machine, agent) => Object.assign(agent, { controllingPty: machine.open(machine.run('xterm')).id }),
    /open in xterm/,
  ],
  ['a controlling terminal that the scan missed', set({ controllingPty: 'elsewhere' }), /open in a terminal/],
  ['a console', show({ hasTerminal: true }), /open in a terminal/],
  ['/dev/tty', set({ holdsDevTty: true }), /\/dev\/tty/],
  ['a pipe as stdin', open(0, 'own pipe'), /its input is a pipe/],
  ['a file as stderr', open(2, 'file'), /its error output is a file/],
  [
    'a master as stdin',
    (machine, agent) => machine.hold(agent, machine.open(null), 'master', 0),
    /input is a device/,
  ],
  [
    'a bundle',
    set({ executable: '/Applications/Claude.app/Contents/MacOS/Claude' }),
    /desktop app Claude.app/,
  ],
  ['a task’s variable', show({ environment: { AGENCY_WORKTREE_PATH: '/r/1-fix' } }), /part of task 1-fix$/],
  [
    'the session host above it',
    (machine, agent) => Object.assign(agent, { parentPid: machine.run('honk-sessions').pid }),
    /part of a Honk task/,
  ],
  [
    'a job on its PTY',
    (machine, agent) => machine.session(agent, 'make'),
    /programs still run in 1 of its terminals/,
  ],
  [
    'an old, sleeping child',
    (machine, agent) => machine.run('pytest', { parentPid: agent.pid, ageSecs: 7000 }),
    /pytest \(PID \d+\) runs under it/,
  ],
  [
    'a job on its dead terminal',
    (machine, agent) => {
      const pty = machine.open(null, { master: 'closed' });
      machine.hold(agent, pty, 'slave', 2);
      machine.runOn(pty, 'pytest', { parentPid: agent.pid, controllingPty: null, ageSecs: 1 });
    },
    /pytest \(PID \d+\) runs under it/,
  ],
  ['a socket', open(20, 'socket'), /waiting for its model/],
  ['a shared pipe', open(21, 'pipe'), /has a pipe open/],
  ['being stopped', set({ state: 'stopped' }), /it is stopped/],
  ['-p', pass('-p'), /one job \(-p\)/],
  ['-p in a cluster', pass('-yp'), /one job \(-p\)/],
  ['--prompt=', pass('--prompt=fix'), /one job \(--prompt\)/],
  ['a prompt, and no terminal', pass('--yolo', 'fix it'), /looks like a prompt/],
  ['a prompt of one word', pass('--yolo', 'continue'), /looks like a prompt/],
  ['a prompt in a file', pass('@task.md'), /looks like a prompt/],
  ['CPU time that moves', set({ cpuUse: 'moved' }), /using the CPU/],
  ['being on the CPU', set({ state: 'running' }), /using the CPU/],
  ['unreadable files', show({ openFiles: null }), /cannot read its open files/],
  ['an unreadable environment', show({ environment: null }), /cannot read its environment/],
  ['unreadable CPU time', set({ cpuUse: null }), /cannot read its CPU time/],
  [
    'arguments that a title has overwritten',
    set({ argv: ['gemini'], executable: '/bin/node' }),
    /cannot read the arguments/,
  ],
  ['no evidence at all', set({ evidence: null }), /cannot read its open files/],
];

const findingOf = (machine, agent) => machine.usage().suspected_leaks.find(({ pid }) => pid === agent.pid);

test.each(SPOILERS)('the missing proof is named: %s', (_, spoil, words) => {
  const machine = new Machine();
  const agent = abandon(machine);
  spoil(machine, agent);
  expect(findingOf(machine, agent)).toMatchObject({
    action: 'manual',
    action_reason: expect.stringMatching(words),
  });
});

test('taking away any one proof, or making it unreadable, turns clean into manual', () => {
  const shapes = fc.record({
    command: fc.constantFrom('node /bin/gemini', 'gemini --model pro', 'copilot', 'qwen --yolo'),
    leaks: fc.integer({ min: 5, max: 30 }),
    shells: fc.nat(3),
    deadTerminal: fc.boolean(),
    files: fc.array(fc.constantFrom('file', 'own pipe', 'null device', 'other'), { maxLength: 4 }),
  });
  const tried = new Set();
  fc.assert(
    fc.property(
      machines,
      shapes,
      fc.noBias(fc.constantFrom(...SPOILERS)),
      ({ processes, ptys }, shape, [name, spoil]) => {
        const machine = Object.assign(new Machine(), structuredClone({ processes, ptys }));
        const agent = abandon(machine, shape);
        const isPlanned = (mode) => machine.plan({ mode, targets: [agent] }).targets.length > 0;
        expect([findingOf(machine, agent).action, isPlanned('clean')]).toEqual(['clean', true]);

        spoil(machine, agent);
        agent.argv = [...agent.argv]; // As a new scan would, so that it is labelled afresh.
        tried.add(name);
        expect(findingOf(machine, agent).action).toBe('manual');
        expect(['clean', 'unattended', 'named'].map(isPlanned)).toEqual([false, false, true]);
      },
    ),
    { seed: 2, numRuns: 600 },
  );
  expect(tried.size).toBe(SPOILERS.length);
});

test.each([
  ['codex exec', 'exec'],
  ['opencode run', 'run'],
  ['claude --print', '--print'],
  ['python3 -m aider --message', '--message'],
  ['my-bot -p', '-p'],
])('"%s" is one job', (command, word) => {
  const machine = new Machine();
  abandon(machine, { command });
  const [finding] = machine.usage({ programs: { agents: ['my-bot'] } }).suspected_leaks;
  expect(finding.action_reason).toContain(`one job (${word})`);
});

test.each(['python3 -m aider', '/Library/Python.app/Contents/MacOS/Python /bin/aider'])(
  'an interpreter’s own options and bundle are no sign of use: %s',
  (command) => {
    const machine = new Machine();
    expect(findingOf(machine, abandon(machine, { command })).action).toBe('clean');
  },
);

test('agents that are findings only as orphans need the same proof', () => {
  const machine = new Machine();
  const agents = Array.from({ length: 5 }, () =>
    machine.runOn(machine.open(null, { master: 'closed' }), 'claude'),
  );
  agents[4].evidence = { openFiles: [{ fd: 9, kind: 'socket' }] };
  expect(machine.plan()).toMatchObject({ frees: 4, skipped: [{ pid: agents[4].pid }] });
});
