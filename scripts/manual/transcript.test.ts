import { expect, test } from 'vitest';
import { bodyOf, shortenLike, stepsOf, wordsOf } from './transcript.ts';

test('a block is read as steps, and written back as it was', () => {
  const body = '$ honk a\none\n\ntwo\n$ honk b # exits 30\n';
  expect(stepsOf(body)).toEqual([
    { command: 'honk a', exitCode: 0, output: 'one\n\ntwo' },
    { command: 'honk b # exits 30', exitCode: 30, output: '' },
  ]);
  expect(bodyOf(stepsOf(body))).toBe(body);
});

test.for([
  ['x', 'a\n\nb\n\nc'],
  ['…', '…'],
  ['x\n\n…', 'a\n\n…'],
  ['x\n\n…\n\ny', 'a\n\n…\n\nc'],
  ['x\n\ny\n\n…\n\nz', 'a\n\nb\n\nc'],
])('a page that shows %j gets %j', ([shown, expected]) => {
  expect(shortenLike(shown, 'a\n\nb\n\nc')).toBe(expected);
});

test('numbers and wrapping may differ, and words may not', () => {
  const shown = wordsOf('npm (PID 2017) holds 69 MB, 1 second ago');
  expect(wordsOf('npm (PID 31)\n  holds 900 kB, just now')).toBe(shown);
  expect(wordsOf('npm (PID 2017) held 69 MB, 1 second ago')).not.toBe(shown);
});
