import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { AttentionState } from './attention.ts';
import { isTyped } from './typed-input.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function watched() {
  const changes = [];
  const state = new AttentionState(() => changes.push(state.value));
  return { state, changes };
}

test('a bell that answers a key asks for nobody, and does not hide the call that follows', () => {
  const { state, changes } = watched();
  state.noteTyping();
  state.noteAlert('bell');
  expect(changes).toEqual([]);
  vi.advanceTimersByTime(5000);
  state.noteAlert('bell');
  state.noteAlert('bell');
  state.noteTyping();
  state.noteAlert('notification');
  expect(changes).toEqual(['needs_you', null, 'needs_you']);
});

test('done outlasts the alerts for the same turn, until the agent has gone back to work', () => {
  const { state, changes } = watched();
  state.set('done');
  state.noteWork();
  state.noteAlert('bell');
  vi.advanceTimersByTime(60_000);
  state.noteAlert('notification');
  expect(changes).toEqual(['done']);

  state.noteWork();
  state.noteAlert('notification');
  expect(changes).toEqual(['done', 'needs_you']);
});

test('keys and pastes are typed', () => {
  const inputs = ['y', '\r', '\x1b', '\x1b[A', '\x1bOR', '\x1b[13u', '\x1b[Iy'];
  const pasted = '\x1b[200~\x1b[I\x1b[201~';
  expect([...inputs, pasted].filter((each) => !isTyped(Buffer.from(each)))).toEqual([]);
});

test('focus, the mouse and answers are not', () => {
  const motion = ['\x1b[<35;10;5M\x1b[<35;11;5M', '\x1b[67;10;5M', '\x1b[MC!!\x1b[MC"!'];
  const clicksAndWheel = ['\x1b[<0;5;5M\x1b[<0;5;5m', '\x1b[M !!', '\x1b[<64;5;5M', '\x1b[M`!!'];
  const answers = [
    '\x1b[3;1R',
    '\x1b[?62;4c',
    '\x1b[?997;1n',
    '\x1b[?2026;2$y',
    '\x1b[?1u',
    '\x1b[48;24;80;0;0t',
  ];
  const strings = ['\x1b]11;rgb:0/0/0\x07', '\x1bP>|kitty\x1b\\'];
  const reports = [
    '',
    '\x1b[I\x1b[O',
    '\x1b[57443;1:3u',
    ...motion,
    ...clicksAndWheel,
    ...answers,
    ...strings,
  ];
  expect(reports.filter((each) => isTyped(Buffer.from(each)))).toEqual([]);
});
