import { expect, test } from 'vitest';
import { isAllClear } from '../contract/leaks/pool.ts';
import { headline } from '../contract/monitor/wording.ts';
import { Machine } from '../testing/machine.ts';
import { consequencesOfEnding } from './consequences.ts';

const ON_MAC = { isRevokedWithLeader: true };
const UNSEEN = { ...ON_MAC, master: 'unseen' };

test('a PTY with no master in sight names who holds its slave, and is never cleaned', () => {
  const machine = new Machine();
  const shell = machine.runOn(machine.open(null, UNSEEN), 'zsh');
  const keeper = machine.run('gemini');
  for (let count = 0; count < 20; count++) machine.hold(keeper, machine.open(null, UNSEEN), 'slave');
  const usage = machine.usage();
  expect(usage).toMatchObject({
    unattributed_ptys: 21,
    masterless_ptys: 21,
    masterless_holders: [
      { pid: keeper.pid, name: 'gemini', pty_count: 20 },
      { pid: shell.pid, name: 'zsh', pty_count: 1 },
    ],
    suspected_leaks: [],
  });
  expect(headline(usage)).toBe(
    `No leak in sight, but Honk finds no other end for 21 terminals held by gemini (PID ${keeper.pid}) and 1 more process`,
  );
  expect(usage.advice).not.toContain('other users’ terminals');
  expect(machine.plan().targets).toEqual([]);
  expect(machine.plan({ mode: 'named', targets: [shell] }).frees).toBe(0);

  machine.open(null, UNSEEN);
  expect(headline(machine.usage())).toMatch(/; Honk cannot see who holds 1 other terminal$/);
});

test.each([
  ['macOS', ON_MAC, 1, /would take the terminal from server/],
  ['Linux', {}, 0, /would free none/],
])('on %s, a shell that shares its terminal with a nohup job is spared', (_, kernel, frees, reason) => {
  const machine = new Machine();
  const shell = machine.orphan('bash', kernel);
  machine.runOn(machine.ptys[0], 'server', { leadsSession: false, ignoresHangup: true });
  expect(machine.usage().suspected_leaks).toMatchObject([
    { pid: shell.pid, frees, action: 'manual', action_reason: expect.stringMatching(reason) },
  ]);
  const [target] = machine.plan({ mode: 'named', targets: [shell] }).targets;
  expect(JSON.stringify(target).includes('would be left without a terminal')).toBe(frees === 1);
});

test('a revoked PTY stays allocated while its master is held', () => {
  const machine = new Machine();
  const shell = machine.session(machine.run('tmux'), 'bash', ON_MAC);
  expect(consequencesOfEnding(machine.assess().ledger, [shell]).freed.size).toBe(0);
});

test('while a process’s descriptors are unread, nothing looks leaked, orphaned or clear', () => {
  const machine = new Machine();
  const agent = machine.run('gemini');
  machine.leak(agent, 20);
  machine.orphan();
  expect(machine.plan().targets).toHaveLength(2);

  const stalled = machine.run('rsync', { descriptors: null, hasStalled: true });
  const usage = machine.usage();
  expect(usage).toMatchObject({
    states: { active: 21, leaked: 0, orphaned: 0, idle: 0 },
    suspected_leaks: [],
    heavy_users: [{ pid: agent.pid, pty_count: 20 }],
    warnings: [expect.stringContaining(`rsync (PID ${stalled.pid})`)],
  });
  expect(isAllClear(usage)).toBe(false);
  expect(headline(usage)).toContain('Honk cannot tell what has leaked');
  expect(machine.plan().targets).toEqual([]);
});

test('a process whose folder is unread may be protected by it, and the rest are judged as usual', () => {
  const machine = new Machine();
  machine.leak(machine.run('gemini', { folder: null, hasStalled: true }), 30);
  machine.leak(machine.run('claude'), 20);
  expect(machine.usage().suspected_leaks).toMatchObject([
    { name: 'gemini', action: 'never', action_reason: expect.stringContaining('no answer') },
    { name: 'claude', action: 'clean' },
  ]);
});
