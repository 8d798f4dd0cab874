import { expect, test } from 'vitest';
import { columnTotals } from './columns.ts';

const sample = (time, leaked) => ({ time, leaked, active: 0, idle: 0, orphaned: 0, unattributed: 0 });

test('a level is carried on between the samples of one watch, and never across a gap', () => {
  const samples = [sample(5, 3), sample(25, 4), sample(65, 9), sample(66, 2), sample(85, 2)];
  const measured = [
    { start: 5, end: 25 },
    { start: 65, end: 85 },
  ];
  expect(columnTotals({ time: 100, samples, measured }, 100, 10)).toEqual([
    3,
    3,
    4,
    null,
    null,
    null,
    9,
    2,
    2,
    null,
  ]);
});
