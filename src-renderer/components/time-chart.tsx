import type { ReactElement, ReactNode } from 'react';
import { Area, AreaChart, CartesianGrid, ReferenceArea, Tooltip, XAxis } from 'recharts';
import type { Span } from '../../src-main/contract/monitor/history.ts';
import { RANGES } from '../../src-main/contract/terminals/history.ts';
import { MINUTE_MS } from '../../src-main/contract/units.ts';
import { withBreaks } from './breaks.ts';
import { Empty } from './notice.tsx';

/** Any shorter, and every tick would show the same time. */
const SHORTEST_SPAN = 4000;
/** Over a shorter span, neighbouring ticks could fall in the same minute. */
const SHOW_SECONDS_BELOW_MINUTES = 10;
/** In pixels. A label has a row to itself above the plot. */
export const LABEL_ROW = 18;
/** In pixels, so that two times do not read as one. */
const TICK_GAP = 24;
const GAP_COLOUR = 'color-mix(in srgb, var(--muted) 12%, transparent)';

export interface History {
  samples: { time: number }[];
  gaps: Span[];
}

export interface Layer {
  /** The field of a sample that it draws. */
  field: string;
  name: string;
  colour: string;
}

export function RangeTabs({ span, onChange }: { span: number; onChange(span: number): void }): ReactElement {
  return (
    <div className="tabs small" role="group" aria-label="Range">
      {Object.entries(RANGES).map(([title, length]) => (
        <button key={title} aria-pressed={length === span} onClick={() => onChange(length)}>
          {title}
        </button>
      ))}
    </div>
  );
}

interface Props {
  title: string;
  history: History | undefined;
  error: string | undefined;
  /** From the bottom up. */
  layers: Layer[];
  describeValue?(value: number): string;
  /** The vertical axis, and whatever is drawn over the layers. */
  children: ReactNode;
}

/** Stacked areas over time, with their loading, empty and error states. */
export function TimeChart({ history, error, ...plot }: Props): ReactElement {
  const otherwise = history ? 'The chart appears after a few more scans.' : 'Reading the history…';
  return (
    <div className="chart">
      {history && spanOf(history) >= SHORTEST_SPAN ? (
        <Plot history={history} {...plot} />
      ) : (
        <Empty title={error ?? otherwise} />
      )}
    </div>
  );
}

function Plot(props: Omit<Props, 'error'> & { history: History }): ReactElement {
  const { title, history, layers, describeValue = String, children } = props;
  const covered = spanOf(history);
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
      title={title}
      data={withBreaks(history.samples, history.gaps)}
      margin={{ top: LABEL_ROW, right: 12 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        dataKey="time"
        type="number"
        domain={['dataMin', 'dataMax']}
        tickFormatter={format}
        minTickGap={TICK_GAP}
      />
      <Tooltip
        labelFormatter={format}
        formatter={(value) => describeValue(Number(value))}
        isAnimationActive={false}
      />
      {history.gaps.map(({ start, end }) => (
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
      {layers.map(({ field, name, colour }) => (
        <Area
          key={field}
          dataKey={field}
          name={name}
          stackId="all"
          type="linear"
          stroke="none"
          fill={colour}
          fillOpacity={0.85}
          activeDot={false}
          isAnimationActive={false}
        />
      ))}
      {children}
    </AreaChart>
  );
}

/** An item of a legend. */
export function GapKey({ gaps }: { gaps: Span[] }): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <li>
      <span className="swatch unmeasured" style={{ background: GAP_COLOUR }} />
      not measured
    </li>
  );
}

export function spanOf({ samples }: History): number {
  return (samples.at(-1)?.time ?? 0) - (samples[0]?.time ?? 0);
}
