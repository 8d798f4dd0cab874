import { History } from '../core/monitor/history/history.ts';
import { PoolHistory } from '../features/terminals/history/pool-history.ts';

/** A history with the pool's samples in it, written and thinned as a monitor does. */
export function openHistory(file, { mayRepair = true } = {}) {
  const stored = new History(file, { mayRepair });
  const pool = new PoolHistory(stored);
  return Object.assign(pool, {
    stored,
    record: (time, usage, intervalSecs = 30) =>
      stored.recordScan(time, intervalSecs, (db) => pool.writeSample(db, time, usage)),
    forgetOld(now) {
      pool.thin(now);
      stored.forgetOld(now);
    },
    close: () => stored.close(),
  });
}
