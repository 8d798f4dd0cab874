import { expect, test } from 'vitest';
import { describePids, foldAlike } from './folding.ts';

const shells = (count, placeOf) =>
  Array.from({ length: count }, (_, index) => ({
    pid: index + 1,
    name: 'bash',
    place: placeOf(index),
    note: 'ends',
  }));
const rowsOf = (items) => foldAlike(items, ({ note }) => note).map(describePids);

test('a few are told apart by their places, and many share a row', () => {
  expect(rowsOf(shells(2, String))).toEqual(['PID 1', 'PID 2']);
  expect(rowsOf(shells(2, () => '~'))).toEqual(['PID 1 and 1 more, each']);
  expect(rowsOf(shells(14, String))).toEqual(['PID 1 and 13 more, each']);
});

test('one of which something else is said keeps its own row', () => {
  const warned = { pid: 99, name: 'bash', place: '0', note: 'is in use' };
  expect(rowsOf([...shells(14, String), warned])).toEqual(['PID 1 and 13 more, each', 'PID 99']);
});
