import type { ReactElement } from 'react';
import { headline as leftoversHeadline } from '../../src-main/contract/leftovers/wording.ts';
import { alarmsIn } from '../../src-main/contract/monitor/findings.ts';
import type { Snapshot } from '../../src-main/contract/monitor/snapshot.ts';
import { describeGrowth, headline } from '../../src-main/contract/terminals/headline.ts';
import { describePool, isAllClear } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { WholeWords } from '../components/whole-words.tsx';
import { useStore } from '../store.ts';

/** Trouble with terminals leads, since it stops all work. Otherwise an alarm does, or leftovers that are not kept. */
export function Headline({ usage }: { usage: Usage }): ReactElement {
  const { forecast, leftovers, sections } = useStore((state) => state.snapshot);
  const alarms = alarmsIn(sections);
  const others = alarms.length > 0 ? alarms : describeUnkept(leftovers);
  const areTerminalsWell = isAllClear(usage) && usage.suspected_leaks.length === 0 && !forecast;
  const othersLead = others.length > 0 && areTerminalsWell;
  const [lead, ...rest] = othersLead ? others : [headline(usage, forecast), ...others];
  return (
    <div className="grow">
      <h1>{lead}.</h1>
      {forecast && <p className="muted">{describeGrowth(forecast)}.</p>}
      {usage.advice && (
        <p className="muted">
          <WholeWords text={usage.advice} />
        </p>
      )}
      {rest.map((sentence) => (
        <p key={sentence}>{sentence}.</p>
      ))}
      {othersLead && <p className="muted">No terminal is leaking; {describePool(usage.pool)}.</p>}
    </div>
  );
}

function describeUnkept(seen: Snapshot['leftovers']): string[] {
  return seen?.leftovers.some(({ action }) => action !== 'kept') ? [leftoversHeadline(seen)] : [];
}
