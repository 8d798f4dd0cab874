import type { ReactElement } from 'react';
import { headline } from '../../src-main/contract/wording.ts';
import { WithUsage } from '../components/with-usage.tsx';
import { Cards } from './cards.tsx';
import { Findings } from './findings.tsx';
import { ProgramTotals } from './program-totals.tsx';
import { UsageChart } from './usage-chart.tsx';
import './overview.css';

export function Overview(): ReactElement {
  return (
    <WithUsage>
      {(usage) => (
        <>
          <h1>{headline(usage)}.</h1>
          <Cards usage={usage} />
          <UsageChart usage={usage} />
          <Findings findings={usage.suspected_leaks} />
          <ProgramTotals programs={usage.programs} />
        </>
      )}
    </WithUsage>
  );
}
