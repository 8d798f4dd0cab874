import type { ReactElement } from 'react';
import { findingsIn } from '../../src-main/contract/monitor/findings.ts';
import { generalAdvice } from '../../src-main/contract/terminals/advice.ts';
import { describeGrowth } from '../../src-main/contract/terminals/headline.ts';
import { explainTerminals } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { useStore } from '../store.ts';
import { leadOf } from './lead.ts';

export function Headline({ usage }: { usage: Usage }): ReactElement {
  const snapshot = useStore((state) => state.snapshot);
  const { sentence, isOfTerminals, others } = leadOf(snapshot, usage);
  const isCalm = !isOfTerminals && snapshot.health === 'ok' && findingsIn(snapshot.sections).length === 0;
  const advice = (isOfTerminals || isCalm) && generalAdvice(usage);

  return (
    <div className="grow">
      <h1>{sentence}.</h1>
      {snapshot.forecast && <p>{describeGrowth(snapshot.forecast)}.</p>}
      {advice && <p>{advice}</p>}
      {isOfTerminals && <p className="muted">{explainTerminals(usage.pool)}</p>}
      {isCalm && <p className="muted">Nothing needs you. Honk keeps watching after you close this window.</p>}
      {others.map((alarm) => (
        <p key={alarm}>{alarm}.</p>
      ))}
    </div>
  );
}
