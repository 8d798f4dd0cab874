import { expect, test } from 'vitest';
import { describePlanEffect } from '../../../contract/remedies/plan-wording.ts';
import { byFamily, treeName } from '../../../contract/terminals/families.ts';
import { Machine } from '../../../testing/machine.ts';

function codexInTmux() {
  const machine = new Machine();
  const pane = machine.open(machine.run('tmux'));
  machine.panes.set(pane.id, 'work:2');
  const folder = '/home/me/shop';
  const shell = machine.runOn(pane, 'bash', { folder });
  const under = (parent) => ({ parentPid: parent.pid, leadsSession: false, folder });
  const launcher = machine.runOn(pane, 'node /bin/codex', under(shell));
  const binary = machine.runOn(pane, '/vendor/codex', under(launcher));
  const server = machine.run('codex app-server', under(binary));
  machine.leak(server, 9);
  return { machine, shell, launcher, binary, server };
}

test('one Codex is three rows that stand together, all in its pane', () => {
  const { machine, launcher, binary, server } = codexInTmux();
  const rows = byFamily(machine.usage().processes);
  expect(rows.slice(0, 3).map((row) => [treeName(row), row.pid, row.part_of, row.place])).toEqual([
    ['codex', launcher.pid, null, '~/shop, tmux pane work:2'],
    ['└ codex', server.pid, launcher.pid, '~/shop, tmux pane work:2'],
    ['└ codex', binary.pid, launcher.pid, '~/shop, tmux pane work:2'],
  ]);
});

test('an agent that another one started through a shell is its own', () => {
  const machine = new Machine();
  const shell = machine.run('sh -c', { parentPid: machine.run('claude').pid });
  machine.leak(machine.run('claude', { parentPid: shell.pid, folder: '/home/meow' }), 1);
  expect(machine.usage().processes).toMatchObject([{ part_of: null, place: '/home/meow' }]);
});

test('ending a chat, or a pane’s own shell, is said to end a session', () => {
  const { machine, shell, binary } = codexInTmux();
  const planFor = (target) => machine.plan({ mode: 'named', targets: [target] });
  expect(planFor(binary)).toMatchObject({
    targets: [{ caution: 'it is in use: it is open in tmux pane work:2' }],
    ends: [{ pid: binary.pid, fate: 'is open in tmux pane work:2, and ends there' }],
  });
  expect(planFor(shell).ends[0]).toMatchObject({
    pid: shell.pid,
    fate: 'is open in tmux pane work:2, and ends there',
  });
  expect(describePlanEffect(planFor(shell))).toMatch(
    /^Frees no terminal right away, and ends bash. That also ends 2 other processes. Any work.*is cut off/,
  );
});

test('a folder’s and a pane’s names are other people’s text', () => {
  const { machine, server } = codexInTmux();
  server.folder = '/a\x1b[2J';
  machine.panes.set('0', '\x07:1');
  expect(machine.usage().suspected_leaks[0].place).toBe('/a\\x1b[2J, tmux pane \\x07:1');
});

test('what may end with a launcher, and what a stopped job may do, is said beforehand', () => {
  const { machine, launcher, binary } = codexInTmux();
  const risks = (mode) => machine.plan({ mode, targets: [launcher] }).targets[0].risks;
  const underIt = `what runs under it may end too, which would free 9 more terminals: codex (PID ${binary.pid}) and 1 more`;
  expect(risks('named')).toEqual([underIt]);
  launcher.state = 'stopped';
  expect(risks('named')).toEqual([underIt, expect.stringContaining('exit at the next fg')]);
  expect(risks('force')).toEqual([underIt]);
});
