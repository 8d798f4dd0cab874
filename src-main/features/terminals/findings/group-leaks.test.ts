import { expect, test } from 'vitest';
import { headline } from '../../../contract/terminals/headline.ts';
import { Machine } from '../../../testing/machine.ts';

/** Helpers that each keep the slave of one closed tab. */
function helpers(count, command = 'zsh') {
  const machine = new Machine();
  const members = Array.from({ length: count }, () => {
    const helper = machine.run(command, { forkedWithoutExec: true });
    machine.hold(helper, machine.open(null, { master: 'closed' }), 'slave');
    return helper;
  });
  return { machine, members };
}
const sharing = (holder) => ({ descriptors: [...holder.descriptors] });

test('a program’s small leaks are a finding once they pass twice the threshold', () => {
  expect(helpers(8).machine.usage().suspected_leaks).toEqual([]);
  const usage = helpers(9).machine.usage();
  expect(usage.suspected_leaks).toMatchObject(Array(9).fill({ kind: 'leak', action: 'manual', frees: 9 }));
  expect(headline(usage)).toBe('9 zsh processes are holding 9 unused terminals');
});

test('a descendant that also holds them is an entry, and a stranger is only named', () => {
  const { machine, members } = helpers(9);
  const heir = machine.run('statusd', { parentPid: members[0].pid, ...sharing(members[0]) });
  machine.run('sleep', { parentPid: members[0].pid });
  const stranger = machine.run('backup', sharing(members[1]));
  const findings = machine.usage().suspected_leaks;
  expect(findings.map(({ pid }) => pid)).toEqual([...members, heir].map(({ pid }) => pid));
  expect(findings).toMatchObject(
    Array(10).fill({ frees: 8, reason: expect.stringContaining(`backup (PID ${stranger.pid})`) }),
  );
});

test('helpers are ended only by name, with one command for all', () => {
  const { machine, members } = helpers(9);
  const plan = machine.plan();
  expect(plan.targets).toEqual([]);
  expect(plan.skipped[0].run.slice(4)).toEqual(members.flatMap(({ pid }) => ['--pid', `${pid}`]));
  expect(machine.plan({ mode: 'named', targets: members }).frees).toBe(9);
});

test('agents in a group are never clean, and each says whether it is in use', () => {
  const { machine, members } = helpers(9, 'claude');
  members[0].cpuUse = 'moved';
  const { targets, skipped } = machine.plan();
  expect(targets).toEqual([]);
  expect(skipped.slice(0, 2).map(({ reason, run }) => [reason, run.length])).toEqual([
    ['it is in use: it is using the CPU', 6],
    ['it is one of a group, which is ended only when you choose it', 6],
  ]);
  expect(machine.usage().suspected_leaks[0].advice).toMatch(/^Restart claude when it reaches a pause/);
});

test('a process with a finding of its own is no member', () => {
  const { machine, members } = helpers(9, 'claude');
  machine.leak(members[0], 4);
  expect(machine.usage().suspected_leaks).toMatchObject([{ pid: members[0].pid, frees: 5 }]);
});

test('a forked subshell gets SIGTERM, since it may be ignoring the hangup', () => {
  const { machine, members } = helpers(1);
  expect(machine.plan({ mode: 'named', targets: members }).targets).toMatchObject([{ signal: 'SIGTERM' }]);
});
