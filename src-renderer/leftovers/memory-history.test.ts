import { expect, test } from 'vitest';
import { GIB, MIB } from '../../src-main/contract/units.ts';
import { scaleFor, splitAtGaps } from './memory-history.ts';

const point = (time: number, bytes: number | null) => ({ time, agents_bytes: bytes, leftovers_bytes: bytes });

test('a gap runs between two measured points, and a measured zero is none', () => {
  const points = [point(1, null), point(2, 0), point(3, 5), point(4, null), point(9, 5), point(10, null)];
  const { samples, gaps } = splitAtGaps(points);
  expect(samples.map(({ time }) => time)).toEqual([2, 3, 9]);
  expect(gaps).toEqual([{ start: 3, end: 9 }]);
});

test('the scale is round, covers both layers, and has a height when nothing ran', () => {
  expect(scaleFor([point(1, 18.5 * GIB)])).toEqual([0, 16 * GIB, 32 * GIB, 48 * GIB]);
  expect(scaleFor([point(1, 0)]).at(-1)).toBe(4 * MIB);
});
