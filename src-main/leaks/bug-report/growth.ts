import type { OwnerSample } from '../../contract/monitor/history.ts';
import { describeDuration, plural } from '../../contract/text/quantities.ts';
import { HOUR_SECS, MINUTE_SECS, SECOND_MS } from '../../contract/units.ts';

/** Over any shorter time, a rate says more about chance than about the program. */
const MIN_SPAN_SECS = MINUTE_SECS;

export type Count = Pick<OwnerSample, 'time' | 'ptys'>;

/** How fast a process has gained PTYs. `history` is oldest first, and counts what it owned, as `now` does. */
export function describeGrowth(history: Count[], now: Count, ageSecs: number): string {
  const [first = now] = sinceLastFall([...history, now]);
  const spanSecs = (now.time - first.time) / SECOND_MS;
  if (spanSecs >= MIN_SPAN_SECS) {
    const change = `from ${first.ptys} to ${now.ptys} in the last ${describeDuration(spanSecs)}`;
    const gained = now.ptys - first.ptys;
    return gained > 0 ? `${describeRate(gained, spanSecs)}, measured: ${change}` : `none measured: ${change}`;
  }
  const total = `${plural(now.ptys, 'PTY')} after running for ${describeDuration(ageSecs)}`;
  if (ageSecs < MIN_SPAN_SECS || now.ptys === 0) return `no rate yet: it owns ${total}`;
  return `${describeRate(now.ptys, ageSecs)}, as an average over its age and not measured: it owns ${total}`;
}

/** A release takes most of them away at once, and would hide the growth on either side of it. */
function sinceLastFall(counts: Count[]): Count[] {
  const fall = counts.findLastIndex(({ ptys }, index) => ptys < (counts[index - 1]?.ptys ?? 0) / 2);
  return counts.slice(Math.max(0, fall));
}

function describeRate(gained: number, spanSecs: number): string {
  const perMinute = (gained / spanSecs) * MINUTE_SECS;
  const [rate, unit] =
    perMinute >= 1 ? [perMinute, 'a minute'] : [(gained / spanSecs) * HOUR_SECS, 'an hour'];
  return `about ${plural(Number(rate.toPrecision(2)), 'PTY')} ${unit}`;
}
