import { expect, test } from 'vitest';
import { asPlainText, hasAppeared, keystrokesFor } from './paste.ts';

const view = (rows, firstRow = 0) => ({ rows, firstRow });

test('no key, colour or end of a paste survives in a text', () => {
  const text = ' a\x03\x04\x7f\x9b\x1b[201~\x1b[31mb\x1b\r\n\tc\rd\0\n';
  expect(asPlainText(text)).toBe('ab\n\tc\nd');
});

test.for([
  ['/clear', '\\/clear '],
  ['!rm it', '\\!rm it '],
  ['see @src', 'see @src '],
  ['a\nb\\', 'a\nb\\ '],
])('to an agent, %j stays a prompt that Enter submits', ([text, pasted]) => {
  const keys = keystrokesFor(text, { takesPastes: true, isPrompt: true });
  expect(keys).toEqual({ first: `\x1b[200~${pasted}\x1b[201~`, shown: text, rest: '' });
});

test('without pastes, no line is ended before the first has shown, and none is cut', () => {
  const plainly = { takesPastes: false, isPrompt: false };
  expect(keystrokesFor('/bin/a\tb\nc\nd', plainly)).toEqual({
    first: '/bin/a b',
    shown: '/bin/a b',
    rest: '\rc\rd',
  });
  expect(() => keystrokesFor(`a\n${'é'.repeat(2048)}`, plainly)).toThrow('would cut a line');
});

test('a text shows when it is wrapped in a box, or has a placeholder', () => {
  const before = view(['│ >      │']);
  expect(hasAppeared('Add a test now', before, view(['│ > Add a te │', '│   st now   │']))).toBe(true);
  expect(hasAppeared('Add a test now', before, view(['│ > Add a te │']))).toBe(false);
  for (const placeholder of [
    '[Pasted text #1 +9 lines]',
    '[Pasted Content 999 chars]',
    '[Pasted Text: 9 lines]',
  ]) {
    expect(hasAppeared('Add a test now', before, view([`> ${placeholder}`]))).toBe(true);
  }
});

test('words that were there already do not count, though the screen has scrolled', () => {
  const dialog = ['> [Pasted text #1]', 'Allow it?', '❯ Yes'];
  expect(hasAppeared('Yes', view(['older', ...dialog]), view([...dialog, 'Not answered'], 1))).toBe(false);
  expect(hasAppeared('Yes', view(['> Yes', '>']), view(['> Yes', '> Yes']))).toBe(true);
});
