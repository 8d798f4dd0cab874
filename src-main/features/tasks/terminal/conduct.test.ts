import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Conduct } from './conduct.ts';
import { isInteractiveShell } from './program.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const INPUT = ['❯ 1. Rename it', '  2. Test it', '● Shall I?', '──────', '❯', '──────', '  ? for shortcuts'];
const MENUS = {
  keys: ['Trust this repository?', '❯ No, exit', '  Yes', '', 'enter to confirm · esc to cancel', ''],
  boxed: ['╭────────────╮', '│ ● 1. Trust │', '│   2. Do not │', '╰────────────╯'],
  plain: ['Create a repository? [Y/n]'],
};

function conductOf(kind, { hasPrompt = false, rows = INPUT, startedAt = 0, hasJob = false } = {}) {
  const session = { view: () => ({ rows }), hasForegroundJob: () => hasJob, onAttention() {}, onTurn() {} };
  return new Conduct({ kind, hasPrompt, startedAt: () => startedAt }, session);
}

test.for([
  ['a known agent that has not taken up its prompt', 'reporting', { hasPrompt: true }, 'needs_you'],
  ['a known agent at a menu, with no prompt', 'reporting', { rows: MENUS.keys }, 'needs_you'],
  ['another agent at a boxed menu', 'other', { rows: MENUS.boxed }, 'needs_you'],
  ['another agent at yes or no', 'other', { rows: MENUS.plain }, 'needs_you'],
  ['another agent that asks back', 'other', { hasPrompt: true, rows: ['Trust it?'] }, 'needs_you'],
  ['a known agent that has drawn nothing', 'reporting', { hasPrompt: true, rows: ['', ''] }, null],
  ['a known agent at its input, below an old list', 'reporting', {}, null],
  ['another agent that has answered', 'other', { hasPrompt: true }, null],
  ['another agent that greets', 'other', { rows: ['What shall I do?'] }, null],
  ['a set-up', 'reporting', { hasPrompt: true, rows: MENUS.plain, startedAt: null }, null],
  ['a shell', 'shell', { rows: MENUS.plain }, null],
])('still before its first turn: %s', ([, kind, details, attention]) => {
  const conduct = conductOf(kind, details);
  conduct.noteStillness();
  expect(conduct.attention).toBe(attention);
});

test('a turn lasts through a question and through silence, until the hook that ends it', () => {
  const conduct = conductOf('reporting', { hasPrompt: true });
  conduct.noteHook('working');
  conduct.noteStillness();
  conduct.noteHook('needs_you');
  conduct.noteStillness();
  expect(conduct.isInTurn).toBe(true);
  conduct.noteHook('done');
  expect([conduct.isInTurn, conduct.attention]).toEqual([false, 'done']);
});

test('a turn that a key interrupted ends with the stillness, since no hook is called', () => {
  const conduct = conductOf('reporting');
  conduct.noteHook('working');
  conduct.noteTyping(Buffer.from('\x1b'));
  conduct.noteStillness();
  expect([conduct.isInTurn, conduct.attention]).toEqual([false, null]);
});

test('a title begins and ends each turn, but not by spinning while the agent loads', () => {
  const conduct = conductOf('reporting');
  conduct.noteAlert('working');
  expect(conduct.isInTurn).toBe(false);
  conduct.noteTyping(Buffer.from('\x1b[13u'));
  for (let turn = 0; turn < 2; turn++) {
    conduct.noteAlert('working');
    expect([conduct.isInTurn, conduct.attention]).toEqual([true, null]);
    conduct.noteAlert('finished');
    conduct.noteAlert('bell');
    expect([conduct.isInTurn, conduct.attention]).toEqual([false, 'done']);
  }
});

test('after a prompt in mid-turn, the end of a turn counts only once the screen has come to rest', () => {
  const conduct = conductOf('reporting', { hasPrompt: true });
  conduct.noteSent(true);
  conduct.noteHook('done');
  for (let second = 0; second < 10; second++) {
    vi.advanceTimersByTime(1000);
    conduct.noteChange();
  }
  expect(conduct.isInTurn).toBe(true);
  vi.advanceTimersByTime(5000);
  expect(conduct.isInTurn).toBe(false);
});

test('a person’s own agent that has called a hook is waited for, however quietly it works', () => {
  const conduct = conductOf('other');
  const isInTurnAfterSilence = () => {
    conduct.noteTyping(Buffer.from('\r'));
    conduct.noteSent(false);
    conduct.noteStillness();
    return conduct.isInTurn;
  };
  expect(isInTurnAfterSilence()).toBe(false);
  conduct.noteHook('done');
  expect(isInTurnAfterSilence()).toBe(true);
});

test('an agent that was started from the shell ends the turn with its hook', () => {
  const conduct = conductOf('shell', { hasJob: true });
  expect(conduct.isInTurn).toBe(true);
  conduct.noteHook('done');
  expect(conduct.isInTurn).toBe(false);
});

test('a shell that runs a script is no shell to type commands at', () => {
  const commands = [['sh'], ['/bin/zsh', '-il'], ['sh', '-c', 'agent'], ['bash', 'agent.sh'], ['ssh']];
  expect(commands.map(isInteractiveShell)).toEqual([true, true, false, false, false]);
});
