import { expect, test } from 'vitest';
import { headline } from '../../../contract/terminals/headline.ts';
import { isAllClear } from '../../../contract/terminals/pool.ts';
import { changeSince } from '../../../core/remedies/consent.ts';
import { Machine, reachable } from '../../../testing/machine.ts';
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

const UNREAD = { descriptors: null, hasStalled: true };
const FOLDER_UNREAD = { folder: null, hasStalled: true };
const named = (subject, remedy = 'end') => ({ remedy, mode: 'named', targets: [subject] });

test('while a process’s descriptors are unread, leaks are found and nothing goes unless it is named', () => {
  const machine = new Machine();
  const agent = machine.run('gemini', { access: reachable() });
  const [used] = machine.leak(agent, 20);
  machine.orphan();
  expect(machine.plan().targets).toHaveLength(2);
  const shown = machine.plan(named(agent, 'release'));

  const stalled = machine.run('rsync', UNREAD);
  const doubt = expect.stringContaining(`open files of rsync (PID ${stalled.pid})`);
  expect(machine.usage()).toMatchObject({
    suspected_leaks: [
      { action: 'manual', action_reason: doubt, remedies: [{ kind: 'release', available: true }, {}] },
      { action: 'manual', action_reason: doubt },
    ],
    warnings: [doubt],
  });
  for (const remedy of ['end', 'release', 'clean all']) {
    for (const mode of ['clean', 'unattended']) expect(machine.plan({ remedy, mode }).targets).toEqual([]);
  }
  expect(machine.plan({ remedy: 'release' }).skipped[0].run).toContain(String(agent.pid));
  expect(machine.plan(named(agent)).targets).toMatchObject([{ risks: [doubt] }]);
  const now = machine.plan(named(agent, 'release'));
  expect(now).toMatchObject({ frees: 19, targets: [{ risks: [doubt] }] });
  expect(changeSince(shown, now, machine.assess())).toMatch(/^releasing gemini .* risks more/);

  stalled.controllingPty = used.id;
  expect(machine.plan(named(agent, 'release')).frees).toBe(18);
  expect(machine.plan(named(stalled)).targets).toEqual([]);
});

test('a machine with an unread process is not called clear', () => {
  const machine = new Machine();
  machine.run('rsync', UNREAD);
  expect(isAllClear(machine.usage())).toBe(false);
  expect(headline(machine.usage())).toContain('Honk cannot read the open files of rsync');
});

test('a process whose folder is unread is never clean, and safety.protect may cover it', () => {
  const machine = new Machine();
  const agent = machine.run('gemini', { ...FOLDER_UNREAD, access: reachable() });
  machine.leak(agent, 30);
  machine.leak(machine.run('claude'), 20);
  expect(machine.plan({ remedy: 'release', mode: 'unattended' }).targets).toEqual([]);
  expect(machine.plan(named(agent, 'release')).frees).toBe(29);
  expect(machine.usage().suspected_leaks).toMatchObject([
    { name: 'gemini', action: 'manual', action_reason: expect.stringContaining('did not tell all') },
    { name: 'claude', action: 'clean' },
  ]);
  expect(machine.usage({ safety: { protect: ['/Volumes/shop'] } }).suspected_leaks).toMatchObject([
    { name: 'gemini', action: 'never', action_reason: expect.stringContaining('safety.protect') },
    { name: 'claude', action: 'clean' },
  ]);
});

test('no shell whose folder is unread is cleaned, or hung up by a clean', () => {
  const machine = new Machine();
  const agent = machine.run('gemini');
  machine.leak(agent, 20);
  const shells = [machine.session(agent), machine.orphan()];
  expect(machine.plan().targets).toHaveLength(2);
  for (const shell of shells) Object.assign(shell, FOLDER_UNREAD);
  const { pid } = machine.orphan();
  expect(machine.plan().targets).toMatchObject([{ pid }]);
});
