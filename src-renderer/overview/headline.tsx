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
  // One ssh login is a terminal that Honk cannot see into, and that is no trouble.
  const areTerminalsWell = usage.suspected_leaks.length === 0 && usage.pool_level === 'ok' && !forecast;
  const othersLead = others.length > 0 && areTerminalsWell;
  const [lead, ...rest] = othersLead ? others : [headline(usage, forecast), ...others];
  return (
    <div className="grow">
      <h1>{lead}.</h1>
      {forecast && <p className="muted">{describeGrowth(forecast)}.</p>}
      {usage.advice && !othersLead && (
        <p className="muted">
          <WholeWords text={usage.advice} />
        </p>
      )}
      {rest.map((sentence) => (
        <p key={sentence}>{sentence}.</p>
      ))}
      {othersLead && <p className="muted">{describeWellTerminals(usage)}.</p>}
    </div>
  );
}

function describeWellTerminals(usage: Usage): string {
  return isAllClear(usage) ? `No terminal is leaking; ${describePool(usage.pool)}` : headline(usage);
}

function describeUnkept(seen: Snapshot['leftovers']): string[] {
  return seen?.leftovers.some(({ action }) => action !== 'kept') ? [leftoversHeadline(seen)] : [];
}
