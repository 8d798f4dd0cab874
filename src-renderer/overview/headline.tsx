import type { ReactElement } from 'react';
import { findingsIn } from '../../src-main/contract/monitor/findings.ts';
import { generalAdvice } from '../../src-main/contract/terminals/advice.ts';
import { describeGrowth } from '../../src-main/contract/terminals/headline.ts';
import { describePool, explainTerminals, POOL_STATES } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { useStore } from '../store.ts';
import { leadOf } from './lead.ts';

export function Headline({ usage }: { usage: Usage }): ReactElement {
  const snapshot = useStore((state) => state.snapshot);
  const { sentence, isOfTerminals, others } = leadOf(snapshot, usage);
  const isCalm = !isOfTerminals && snapshot.health === 'ok' && findingsIn(snapshot.sections).length === 0;
  const shortage = describeShortage(usage);
  const advice = (isOfTerminals || isCalm) && generalAdvice(usage);

  return (
    <div className="grow">
      <h1>{sentence}.</h1>
      {shortage && <p className="trouble">{shortage}</p>}
      {snapshot.forecast && <p>{describeGrowth(snapshot.forecast)}.</p>}
      {advice && <p>{advice}</p>}
      {isOfTerminals && <p className="muted">{explainTerminals(usage.pool)}</p>}
      {isCalm && <p className="muted">Honk keeps watching after you close this window.</p>}
      {others.map((alarm) => (
        <p key={alarm}>{alarm}.</p>
      ))}
    </div>
  );
}

/** Null where the headline says it, as it does with no leak to name or with none left. */
function describeShortage({ pool, pool_level: level, suspected_leaks: findings }: Usage): string | null {
  if (level === 'ok' || level === 'full' || findings.length === 0) return null;
  return `${POOL_STATES[level]}: ${describePool(pool)}.`;
}
