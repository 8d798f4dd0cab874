import { useState, type ReactElement } from 'react';
import {
  Area,
  AreaChart,
  CartesianGrid,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { RANGES, totalOf, type Chart, type Sample } from '../../src-main/contract/terminals/history.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { MINUTE_MS } from '../../src-main/contract/units.ts';
import { withBreaks } from '../components/breaks.ts';
import { Empty } from '../components/notice.tsx';
import { SERIES, StateLegend } from '../components/states.tsx';
import { useScanned } from '../queries.ts';

/** Below this share of the limit, drawing the limit to scale would flatten the usage. */
const SHOW_LIMIT_FROM = 0.1;
/** Any shorter, and every tick would show the same time. */
const SHORTEST_SPAN = 4000;
/** Over a shorter span, neighbouring ticks could fall in the same minute. */
const SHOW_SECONDS_BELOW_MINUTES = 10;
/** In pixels. The latest mark's label has a row to itself, above the plot and the limit's label. */
const LABEL_ROW = 18;
const GAP_COLOUR = 'color-mix(in srgb, var(--muted) 12%, transparent)';

export function UsageChart({ usage }: { usage: Usage }): ReactElement {
  const [span, setSpan] = useState<number>(RANGES['1 hour']);
  const { value: chart, error } = useScanned('chart', span);
  return (
    <section className="panel" aria-label="Usage chart">
      <header>
        <h2>Terminals in use</h2>
        <div className="tabs small" role="group" aria-label="Range">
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
          <Empty
            title={error ?? (chart ? 'There is not enough history for a chart yet.' : 'Reading the history…')}
          />
        )}
      </div>
      <div className="legends">
        <StateLegend counts={{ ...usage.states, unattributed: usage.unattributed_ptys }} />
        {chart && <MarkLegend chart={chart} />}
      </div>
    </section>
  );
}

function Plot({ chart: { samples, gaps, marks }, limit }: { chart: Chart; limit: number }): ReactElement {
  const covered = spanOf(samples);
  const middle = (samples[0]?.time ?? 0) + covered / 2;
  const showsLimit = Math.max(...samples.map(totalOf)) >= limit * SHOW_LIMIT_FROM;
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
      data={withBreaks(samples, gaps)}
      margin={{ top: LABEL_ROW, right: 12 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="time" type="number" domain={['dataMin', 'dataMax']} tickFormatter={format} />
      <YAxis width={40} allowDecimals={false} domain={[0, showsLimit ? limit : 'auto']} />
      <Tooltip labelFormatter={format} isAnimationActive={false} />
      {gaps.map(({ start, end }) => (
        <ReferenceArea
          key={start}
          className="gap"
          x1={start}
          x2={end}
          fill={GAP_COLOUR}
          fillOpacity={1}
          zIndex={0}
        />
      ))}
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
          // An ending at the same moment shows through the dashes.
          strokeDasharray={isGentle ? '5 3' : undefined}
          // More than one label would overprint. Activity has them all.
          label={
            index === marks.length - 1 && {
              value: label,
              position: sideWithRoom(time, middle),
              dy: -LABEL_ROW,
            }
          }
        />
      ))}
    </AreaChart>
  );
}

function MarkLegend({ chart: { marks, gaps } }: { chart: Chart }): ReactElement {
  const kinds = [...new Set(marks.map(({ isGentle }) => isGentle))];
  return (
    <ul className="legend small">
      {gaps.length > 0 && (
        <li>
          <span className="swatch unmeasured" style={{ background: GAP_COLOUR }} />
          not measured
        </li>
      )}
      {kinds.map((isGentle) => (
        <li key={String(isGentle)}>
          <span className="swatch mark" style={{ background: colourOf(isGentle) }} />
          {isGentle ? 'a remedy that ended nothing' : 'something ended'}
        </li>
      ))}
    </ul>
  );
}

function sideWithRoom(time: number, middle: number): 'insideTopLeft' | 'insideTopRight' {
  return time < middle ? 'insideTopLeft' : 'insideTopRight';
}

function colourOf(isGentle: boolean): string {
  return isGentle ? 'var(--accent)' : 'var(--text)';
}

function spanOf(samples: Sample[]): number {
  return (samples.at(-1)?.time ?? 0) - (samples[0]?.time ?? 0);
}
