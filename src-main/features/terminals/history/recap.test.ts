import { expect } from 'vitest';
import { withHistory } from '../../../core/monitor/history/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { PoolHistory } from './pool-history.ts';
import { recapOfPool } from './recap.ts';

test.for([
  [0, { total_ptys: 0, name: null, held_ptys: 0 }],
  [9, { total_ptys: 9, name: 'gemini', held_ptys: 9 }],
])(
  'the peak of a sample with %i PTYs is %j, and a time with no sample has none',
  ([leaked, peak], { scene: _scene }) => {
    const machine = new Machine();
    machine.leak(machine.run('gemini'), leaked);
    const now = Date.now();
    withHistory((history) => {
      const pool = new PoolHistory(history);
      history.recordScan(now, 30, (db) => pool.writeSample(db, now, machine.usage()));
      expect(recapOfPool(history, { start: now - 1, end: now }).peak).toMatchObject(peak);
      expect(recapOfPool(history, { start: 0, end: now - 1 })).toEqual({ peak: null, measured: [] });
    });
  },
);
