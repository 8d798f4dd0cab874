import { expect, test } from 'vitest';
import { shellText } from '../../../src-main/contract/text/shell.ts';
import { splitFlags } from './flags.ts';

test.each([
  ['  ', []],
  [' --model  opus ', ['--model', 'opus']],
  [`-c 'a b'"c \\"d\\" \\n" e\\ f ''`, ['-c', 'a bc "d" \\n', 'e f', '']],
  ['$HOME *', ['$HOME', '*']],
  [`--name 'half`, null],
  ['trailing\\', null],
])('%j is split into %j', (text, words) => {
  expect(splitFlags(text)).toEqual(words);
});

test('flags that are shown for editing come back the same', () => {
  const words = ["it's", 'a\\b', '', '"quoted"', 'two words', '日本語'];
  expect(splitFlags(shellText(words))).toEqual(words);
});
