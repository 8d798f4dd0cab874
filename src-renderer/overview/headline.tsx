import type { ReactElement } from 'react';
import { headline as leftoversHeadline } from '../../src-main/contract/leftovers/wording.ts';
import type { Snapshot } from '../../src-main/contract/monitor/snapshot.ts';
import { describeGrowth, headline } from '../../src-main/contract/terminals/headline.ts';
import { describePool, isAllClear } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { WholeWords } from '../components/whole-words.tsx';
import { useStore } from '../store.ts';

/** Trouble with terminals leads, since it stops all work. Otherwise leftovers do, unless all are kept. */
export function Headline({ usage }: { usage: Usage }): ReactElement {
  const { forecast, leftovers } = useStore((state) => state.snapshot);
  const aboutLeftovers = describeUnkept(leftovers);
  const areTerminalsWell = isAllClear(usage) && usage.suspected_leaks.length === 0 && !forecast;
  const leftoversLead = aboutLeftovers !== null && areTerminalsWell;
  return (
    <div className="grow">
      <h1>{leftoversLead ? aboutLeftovers : headline(usage, forecast)}.</h1>
      {leftoversLead && <p className="muted">No terminal is leaking; {describePool(usage.pool)}.</p>}
      {forecast && <p className="muted">{describeGrowth(forecast)}.</p>}
      {usage.advice && (
        <p className="muted">
          <WholeWords text={usage.advice} />
        </p>
      )}
      {aboutLeftovers && !leftoversLead && <p>{aboutLeftovers}.</p>}
    </div>
  );
}

function describeUnkept(seen: Snapshot['leftovers']): string | null {
  return seen?.leftovers.some(({ action }) => action !== 'kept') ? leftoversHeadline(seen) : null;
}
