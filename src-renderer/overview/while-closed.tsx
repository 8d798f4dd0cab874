import type { ReactNode } from 'react';
import { create } from 'zustand';
import { ACTORS } from '../../src-main/contract/audit/actors.ts';
import {
  describeMemoryPeak,
  describePeak,
  describeUnmeasured,
  type Recap,
} from '../../src-main/contract/monitor/history.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { describeClock, describeMoment, plural } from '../../src-main/contract/text/quantities.ts';
import { GIB, MINUTE_MS } from '../../src-main/contract/units.ts';
import { Notice } from '../components/notice.tsx';
import { useOnce } from '../queries.ts';
import { goTo, useStore } from '../store.ts';

/** Activity has the rest. */
const MAX_REMEDIES = 3;
/** After a shorter absence, "nothing happened" is not worth a panel. */
const LONG_ABSENCE_MINUTES = 30;
/** An agent at work rises and falls by less than this all the time. */
const NOTABLE_FALL_BYTES = GIB;
const OPENED_AT = performance.timeOrigin;

const useDismissal = create(() => ({ isDismissed: false }));

/** What happened between the closing of the window and its opening. */
export function WhileClosed({ usage }: { usage: Usage }): ReactNode {
  const { value, error } = useOnce('whileClosed', OPENED_AT);
  const isDismissed = useDismissal((state) => state.isDismissed);
  // Against the live total, a rescue would bring up old news under its own result.
  const totalAtFirst = useStore((state) => state.totalAtFirst ?? usage.total_ptys);
  const memoryAtFirst = useStore((state) => state.memoryAtFirst ?? 0);
  if (error) return <Notice>Honk cannot say what happened while the window was closed: {error}</Notice>;
  if (!value || isDismissed) return null;

  const { recap, wasOpenBefore } = value;
  if (!isNews(recap, totalAtFirst, wasOpenBefore) && !hadMemoryPeak(recap, memoryAtFirst)) return null;

  const remedies = recap.events.filter(({ kind }) => kind === 'remedy');
  const unmeasured = describeUnmeasured(recap);
  const memoryPeak = describeMemoryPeak(recap);
  return (
    <section className="panel while-closed" aria-label="While the window was closed">
      <header>
        <h2>
          {wasOpenBefore
            ? `Between closing the window ${describeMoment(Date.parse(recap.since))} and opening it ${describeMoment(OPENED_AT)}`
            : 'In the day before this window opened'}
        </h2>
        <button onClick={() => useDismissal.setState({ isDismissed: true })}>Dismiss</button>
      </header>
      <p>
        {describePeak(recap)}. {unmeasured && `${unmeasured}.`}
      </p>
      {memoryPeak && <p>{memoryPeak}.</p>}
      <ul>
        {remedies.slice(-MAX_REMEDIES).map(({ at, title, actor }) => (
          <li key={`${at} ${title}`}>
            <time className="muted">{describeClock(Date.parse(at))}</time> {title}{' '}
            {actor && <span className="muted">· {ACTORS[actor]}</span>}
          </li>
        ))}
      </ul>
      <p className="muted">
        {describeTally(recap)}{' '}
        {recap.events.length > 0 && (
          <button className="link" onClick={() => goTo('activity')}>
            Open Activity
          </button>
        )}
      </p>
    </section>
  );
}

function isNews({ since, peak, events }: Recap, total: number, wasOpenBefore: boolean): boolean {
  const wasLong = wasOpenBefore && OPENED_AT - Date.parse(since) >= LONG_ABSENCE_MINUTES * MINUTE_MS;
  return wasLong || events.length > 0 || (peak?.total_ptys ?? 0) > total;
}

function hadMemoryPeak({ memory_peak: peak }: Recap, bytesAtFirst: number): boolean {
  return peak !== undefined && peak.agents_bytes + peak.leftovers_bytes - bytesAtFirst >= NOTABLE_FALL_BYTES;
}

function describeTally({ events }: Recap): string {
  const countOf = (wanted: string): number =>
    events.filter((each) => each.kind === wanted && !each.is_end && !each.is_snooze).length;
  const earlier = countOf('remedy') - MAX_REMEDIES;
  const sentences = [
    countOf('remedy') === 0 && 'Nothing was ended or freed.',
    earlier > 0 && `${plural(earlier, 'more action')} came before these.`,
    countOf('alert') > 0 && `Honk recorded ${plural(countOf('alert'), 'alert')}.`,
    countOf('hang') > 0 && `Honk saw ${plural(countOf('hang'), 'hang')}.`,
    countOf('pause') > 0 && 'Honk was paused for some of that time.',
  ];
  return sentences.filter(Boolean).join(' ');
}
