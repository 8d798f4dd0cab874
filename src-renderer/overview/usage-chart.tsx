import { useCallback, useState, type ReactElement } from 'react';
import { Area, AreaChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Usage } from '../../src-main/contract/leaks/usage.ts';
import { RANGES, totalOf, type Chart, type Sample } from '../../src-main/contract/monitor/history.ts';
import { MINUTE_MS, PERCENT, SECOND_MS } from '../../src-main/contract/units.ts';
import { request } from '../bridge.ts';
import { Empty } from '../components/notice.tsx';
import { SERIES, StateLegend } from '../components/states.tsx';
import { useScanned } from '../hooks.ts';
import { useStore } from '../store.ts';

/** Below this share of the limit, drawing the limit to scale would flatten the usage. */
const SHOW_LIMIT_FROM = 0.1;
/** Any shorter, and every tick would show the same time. */
const SHORTEST_SPAN = 4000;
/** Over a shorter span, neighbouring ticks could fall in the same minute. */
const SHOW_SECONDS_BELOW_MINUTES = 10;
/** A wait between samples is a gap only when it is too long to come from a late scan, or from thinning. */
const GAP_AFTER = { scans: 3, minutes: 3, percentOfSpan: 1 };

export function UsageChart({ usage }: { usage: Usage }): ReactElement {
  const [span, setSpan] = useState<number>(RANGES['1 hour']);
  const { value: chart, error } = useScanned(useCallback(() => request('chart', span), [span]));
  return (
    <section className="panel" aria-label="Usage chart">
      <header>
        <h2>Terminals in use</h2>
        <div className="ranges" role="group" aria-label="Range">
          {Object.entries(RANGES).map(([title, length]) => (
            <button key={title} aria-pressed={length === span} onClick={() => setSpan(length)}>
              {title}
            </button>
          ))}
        </div>
      </header>
      <div className="chart">
        {chart && spanOf(chart.samples) >= SHORTEST_SPAN ? (
          <Plot chart={chart} limit={usage.pool.max} />
        ) : (
          <Empty title={error ?? 'The chart begins with the next scan.'} />
        )}
      </div>
      <div className="legends">
        <StateLegend counts={{ ...usage.states, unattributed: usage.unattributed_ptys }} />
        <MarkLegend marks={chart?.marks ?? []} />
      </div>
    </section>
  );
}

function Plot({ chart: { samples, marks }, limit }: { chart: Chart; limit: number }): ReactElement {
  const intervalSecs = useStore((state) => state.snapshot.scan_interval_secs);
  const covered = spanOf(samples);
  const showsLimit = Math.max(...samples.map(totalOf)) >= limit * SHOW_LIMIT_FROM;
  const longestWait = Math.max(
    GAP_AFTER.scans * intervalSecs * SECOND_MS,
    GAP_AFTER.minutes * MINUTE_MS,
    (GAP_AFTER.percentOfSpan * covered) / PERCENT,
  );
  const format = (time: unknown): string =>
    new Date(Number(time)).toLocaleString([], {
      weekday: covered > RANGES['24 hours'] ? 'short' : undefined,
      hour: '2-digit',
      minute: '2-digit',
      second: covered < SHOW_SECONDS_BELOW_MINUTES * MINUTE_MS ? '2-digit' : undefined,
      hourCycle: 'h23',
    });
  return (
    <AreaChart
      responsive
      width="100%"
      height="100%"
      title="Terminals in use over time"
      data={withGaps(samples, longestWait)}
      margin={{ top: 16, right: 12 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="time" type="number" domain={['dataMin', 'dataMax']} tickFormatter={format} />
      <YAxis width={40} allowDecimals={false} domain={[0, showsLimit ? limit : 'auto']} />
      <Tooltip labelFormatter={format} isAnimationActive={false} />
      {SERIES.map((series) => (
        <Area
          key={series}
          dataKey={series}
          stackId="pool"
          type="linear"
          stroke="none"
          fill={`var(--${series})`}
          fillOpacity={0.85}
          activeDot={false}
          isAnimationActive={false}
        />
      ))}
      {showsLimit && (
        <ReferenceLine
          y={limit}
          stroke="var(--muted)"
          strokeDasharray="4 4"
          label={{ value: `limit ${limit}`, position: 'insideTopLeft' }}
        />
      )}
      {marks.map(({ time, label, isGentle }, index) => (
        <ReferenceLine
          key={`${time} ${isGentle}`}
          x={time}
          // A remedy is recorded a moment after the scan that shows its effect.
          ifOverflow="extendDomain"
          stroke={colourOf(isGentle)}
          // More than one label would overprint. Activity has them all.
          label={index === marks.length - 1 && { value: label, position: 'insideTopRight', dy: -18 }}
        />
      ))}
    </AreaChart>
  );
}

function MarkLegend({ marks }: { marks: Chart['marks'] }): ReactElement {
  const kinds = [...new Set(marks.map(({ isGentle }) => isGentle))];
  return (
    <ul className="legend">
      {kinds.map((isGentle) => (
        <li key={String(isGentle)}>
          <span className="swatch mark" style={{ background: colourOf(isGentle) }} />
          {isGentle ? 'a remedy that ended nothing' : 'something ended'}
        </li>
      ))}
    </ul>
  );
}

function colourOf(isGentle: boolean): string {
  return isGentle ? 'var(--accent)' : 'var(--text)';
}

/** Time asleep, or with Honk off, is left blank instead of being drawn as if it were known. */
function withGaps(samples: Sample[], maxWait: number): Partial<Sample>[] {
  return samples.flatMap((sample, index) => {
    const wait = (samples[index + 1]?.time ?? 0) - sample.time;
    const blank = { time: sample.time + 1 };
    return wait > maxWait ? [sample, blank] : [sample];
  });
}

function spanOf(samples: Sample[]): number {
  return (samples.at(-1)?.time ?? 0) - (samples[0]?.time ?? 0);
}
