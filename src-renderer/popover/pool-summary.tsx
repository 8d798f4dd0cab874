import type { ReactElement } from 'react';
import type { Glance } from '../../src-main/contract/app/popover.ts';
import { describePool, poolPercent } from '../../src-main/contract/terminals/pool.ts';
import { HourChart } from './hour-chart.tsx';

export function PoolSummary({ glance }: { glance: Glance }): ReactElement {
  const { pool, outlook, scanError, scannedAt } = glance;
  if (!pool) return <h1>{scanError ? 'No count of terminals yet' : 'Counting terminals…'}</h1>;
  const widthOf = (used: number): string => `${poolPercent({ used, max: pool.max })}%`;
  return (
    <div className="pool stack">
      <header>
        <h1>{describePool(pool)}</h1>
        {pool.leaked > 0 && <span className="trouble">{pool.leaked} leaked</span>}
      </header>
      <div className="meter" aria-hidden>
        <span style={{ width: widthOf(pool.used - pool.leaked) }} />
        <span className="leaked" style={{ width: widthOf(pool.leaked) }} />
      </div>
      {outlook && <p className={pool.level === 'ok' ? undefined : 'trouble'}>{outlook}</p>}
      <HourChart scannedAt={scannedAt} limit={pool.max} />
    </div>
  );
}
