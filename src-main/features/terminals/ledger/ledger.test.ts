import { describe, expect, test } from 'vitest';
import { Machine } from '../../../testing/machine.ts';

function terminalWith(command, details, ptyDetails) {
  const machine = new Machine();
  const host = machine.run('xterm');
  const pty = machine.open(host, ptyDetails);
  return { machine, host, pty, user: machine.runOn(pty, command, { parentPid: host.pid, ...details }) };
}

describe('a PTY with one user', () => {
  test.each([
    ['a quiet shell', 'bash', {}, {}, 'idle'],
    ['a login shell', '-zsh', { executable: '/bin/zsh' }, {}, 'idle'],
    ['a shell with an rc file', 'bash --rcfile /x/rc -i', {}, {}, 'idle'],
    ['a shell used a moment ago', 'bash', {}, { silentSecs: 5 }, 'active'],
    ['a shell whose activity is unknown', 'bash', {}, { silentSecs: null }, 'active'],
    ['a shell running a script', 'bash deploy.sh', {}, {}, 'active'],
    ['a shell running -c', 'bash -lc', {}, {}, 'active'],
    ['a busy shell', 'bash', { state: 'running' }, {}, 'active'],
    ['a forked subshell', 'bash', { forkedWithoutExec: true }, {}, 'active'],
    ['a program titled like a shell', 'bash', { executable: '/usr/bin/psql' }, {}, 'active'],
    ['an unreadable user', 'bash', { descriptors: null }, {}, 'active'],
    ['a zombie', 'bash', { state: 'zombie' }, {}, 'leaked'],
    ['a zombie, in a pool that cannot be read', 'bash', { state: 'zombie' }, { master: 'unknown' }, 'active'],
  ])('%s', (_, command, details, ptyDetails, state) => {
    expect(terminalWith(command, details, ptyDetails).machine.states()).toEqual([state]);
  });
});

test('a live child keeps a shell from its prompt, and a zombie does not', () => {
  const { machine, user } = terminalWith('bash');
  const child = machine.run('make', { parentPid: user.pid });
  expect(machine.states()).toEqual(['active']);
  child.state = 'zombie';
  expect(machine.states()).toEqual(['idle']);
});

test.each([
  ['login -pf me', 'idle'],
  ['vim', 'active'],
])('a resting shell under %s is %s', (command, state) => {
  const { machine, pty, user } = terminalWith(command);
  machine.runOn(pty, 'zsh', { parentPid: user.pid, leadsSession: false });
  expect(machine.states()).toEqual([state]);
});

test('holding just the slave is use, and holding both ends is not', () => {
  const machine = new Machine();
  const simulator = machine.run('simulator');
  const [serial, forgotten] = machine.leak(simulator, 2);
  machine.hold(machine.run('client'), serial, 'slave');
  machine.hold(simulator, forgotten, 'slave');
  expect(machine.states()).toEqual(['active', 'leaked']);
});

test('once the master is closed, the slave’s holder owns the leak', () => {
  const machine = new Machine();
  const server = machine.run('server');
  machine.hold(server, machine.open(null, { master: 'closed' }), 'slave');
  expect(machine.assess().ledger.ptys).toMatchObject([{ state: 'leaked', owner: server }]);
});

test('a hidden master leaves the PTY unattributed', () => {
  const machine = new Machine();
  machine.runOn(machine.open(null), 'bash');
  expect(machine.usage()).toMatchObject({ total_ptys: 1, unattributed_ptys: 1, suspected_leaks: [] });
});

test('the oldest holder owns a PTY; ties go to the ancestor, then the lower PID', () => {
  const machine = new Machine();
  const parent = machine.run('a', { pid: 700, ageSecs: 10 });
  const child = machine.run('b', { pid: 600, ageSecs: 10, parentPid: 700 });
  const stranger = machine.run('c', { pid: 650, ageSecs: 10 });
  const elder = machine.run('d', { pid: 800, ageSecs: 11 });
  for (const other of [child, stranger, elder]) machine.hold(other, machine.open(parent), 'master');
  expect(machine.assess().ledger.ptys.map(({ owner }) => owner.pid)).toEqual([700, 650, 800]);
});

test('shells that hold each other’s masters are orphaned, until one of them is busy', () => {
  const machine = new Machine();
  const ptys = [machine.open(null), machine.open(null)];
  const shells = ptys.map((pty) => machine.runOn(pty, 'bash'));
  machine.hold(shells[0], ptys[1], 'master');
  machine.hold(shells[1], ptys[0], 'master');
  expect(machine.states()).toEqual(['orphaned', 'orphaned']);
  shells[0].state = 'running';
  expect(machine.states()).toEqual(['active', 'idle']);
});

test.each([
  ['/usr/sbin/sshd', 'may hold its master', 'idle'],
  ['/usr/lib/systemd/systemd', 'only adopted it', 'orphaned'],
])('a shell under an unreadable %s, which %s, is %s', (program, _, state) => {
  const machine = new Machine();
  const parent = machine.run(program, { descriptors: null });
  machine.orphan().parentPid = parent.pid;
  expect(machine.states()).toEqual([state]);
});
