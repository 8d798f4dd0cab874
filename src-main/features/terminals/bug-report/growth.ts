import type { NonEmpty } from '../../../contract/collections.ts';
import type { OwnerSample } from '../../../contract/terminals/history.ts';
import { describeDuration, plural } from '../../../contract/text/quantities.ts';
import { HOUR_SECS, MINUTE_SECS, SECOND_MS } from '../../../contract/units.ts';

/** Over any shorter time, a rate says more about chance than about the program. */
const MIN_SPAN_SECS = MINUTE_SECS;
/** A count that has risen in this many samples is climbing, however short the time. */
const MIN_RISES = 3;

export type Count = Pick<OwnerSample, 'time' | 'ptys'>;

/** The most that it owned, if a release or the like has since taken most of those away. */
export function earlierPeak(history: Count[], now: Count): Count | null {
  const peak = history.reduce((most, each) => (each.ptys > most.ptys ? each : most), now);
  return isFall(peak, now) ? peak : null;
}

/** How fast a process has gained PTYs. `history` is oldest first, and counts what it owned, as `now` does. */
export function describeGrowth(history: Count[], now: Count, ageSecs: number): string {
  const runs = runsBetweenFalls([...history, now]).map(climbOf);
  const climb = runs.findLast((each) => each.isMeasurable && each.gained > 0);
  if (climb) return `${describeRate(climb.gained, climb.spanSecs)}, measured: ${describeClimb(climb)}`;

  const peak = earlierPeak(history, now);
  const latest = runs.at(-1);
  if (!peak && latest?.isMeasurable) return `none measured: ${describeClimb(latest)}`;
  const { time, ptys } = peak ?? now;
  const ageThenSecs = ageSecs - (now.time - time) / SECOND_MS;
  const total = `it ${peak ? 'owned' : 'owns'} ${plural(ptys, 'terminal')} after running for ${describeDuration(ageThenSecs)}`;
  if (ageThenSecs < MIN_SPAN_SECS || ptys === 0) return `no rate yet: ${total}`;
  return `${describeRate(ptys, ageThenSecs)}, as an average over its age and not measured: ${total}`;
}

interface Climb {
  from: number;
  gained: number;
  spanSecs: number;
  isMeasurable: boolean;
}

/** A release takes most of them away at once, and would hide the growth on either side of it. */
function runsBetweenFalls(counts: Count[]): NonEmpty<Count>[] {
  const runs: NonEmpty<Count>[] = [];
  for (const count of counts) {
    const run = runs.at(-1);
    if (run && !isFall(run.at(-1) ?? count, count)) run.push(count);
    else runs.push([count]);
  }
  return runs;
}

function isFall(before: Count, after: Count): boolean {
  return after.ptys < before.ptys / 2;
}

/** The time before a leak began, and after it stopped, would dilute its rate. */
function climbOf(run: NonEmpty<Count>): Climb {
  const rises = run.flatMap(({ ptys }, index) => (ptys > (run[index - 1]?.ptys ?? ptys) ? [index] : []));
  const isClimbing = rises.length >= MIN_RISES;
  const first = (isClimbing && run[(rises[0] ?? 1) - 1]) || run[0];
  const last = run.at(isClimbing ? (rises.at(-1) ?? -1) : -1) ?? first;
  const spanSecs = (last.time - first.time) / SECOND_MS;
  const isMeasurable = isClimbing || spanSecs >= MIN_SPAN_SECS;
  return { from: first.ptys, gained: last.ptys - first.ptys, spanSecs, isMeasurable };
}

function describeClimb({ from, gained, spanSecs }: Climb): string {
  return `from ${from} to ${from + gained} in ${describeDuration(spanSecs)}`;
}

function describeRate(gained: number, spanSecs: number): string {
  const perMinute = (gained / spanSecs) * MINUTE_SECS;
  const [rate, unit] =
    perMinute >= 1 ? [perMinute, 'a minute'] : [(gained / spanSecs) * HOUR_SECS, 'an hour'];
  return `about ${plural(Number(rate.toPrecision(2)), 'terminal')} ${unit}`;
}
