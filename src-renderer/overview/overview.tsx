import type { ReactElement } from 'react';
import { describeGrowth, headline } from '../../src-main/contract/terminals/headline.ts';
import { CommandLineOffer } from '../components/command-line-offer.tsx';
import { WholeWords } from '../components/whole-words.tsx';
import { WithUsage } from '../components/with-usage.tsx';
import { RaiseLimitButton } from '../limit/raise-limit-button.tsx';
import { useStore } from '../store.ts';
import { Cards } from './cards.tsx';
import { Findings } from './findings.tsx';
import { ForgottenSessions } from './forgotten-sessions.tsx';
import { ProgramTotals } from './program-totals.tsx';
import { UsageChart } from './usage-chart.tsx';
import { WhileClosed } from './while-closed.tsx';
import './overview.css';

export function Overview(): ReactElement {
  const forecast = useStore((state) => state.snapshot.forecast);
  return (
    <WithUsage>
      {(usage) => (
        <>
          <header>
            <div className="grow">
              <h1>{headline(usage, forecast)}.</h1>
              {forecast && <p className="muted">{describeGrowth(forecast)}.</p>}
              {usage.advice && (
                <p className="muted">
                  <WholeWords text={usage.advice} />
                </p>
              )}
            </div>
            <RaiseLimitButton isOffered={usage.pool_level !== 'ok'} />
          </header>
          <CommandLineOffer dismissible />
          <WhileClosed usage={usage} />
          <Cards usage={usage} />
          <UsageChart usage={usage} />
          <Findings />
          <ForgottenSessions usage={usage} />
          <ProgramTotals programs={usage.programs} />
        </>
      )}
    </WithUsage>
  );
}
