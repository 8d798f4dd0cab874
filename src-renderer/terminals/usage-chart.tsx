import { useState, type ReactElement } from 'react';
import { ReferenceLine, YAxis } from 'recharts';
import { RANGES, totalOf, type Chart } from '../../src-main/contract/terminals/history.ts';
import { describePool } from '../../src-main/contract/terminals/pool.ts';
import { countsOfMachine, STATE_NAMES, type ShownState } from '../../src-main/contract/terminals/states.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { GapKey, LABEL_ROW, RangeTabs, spanOf, TimeChart } from '../components/time-chart.tsx';
import { LimitButton } from '../limit/raise-limit-button.tsx';
import { useScanned } from '../queries.ts';
import { StateLegend } from './state-legend.tsx';

/** Below this share of the limit, drawing the limit to scale would flatten the usage. */
const SHOW_LIMIT_FROM = 0.1;
/** From the bottom up, with trouble on top. */
const SERIES = ['unattributed', 'active', 'idle', 'orphaned', 'leaked'] as const;
const LAYERS = SERIES.map((series) => ({
  field: series,
  name: STATE_NAMES[series],
  colour: `var(--${series})`,
}));

export function UsageChart({ usage }: { usage: Usage }): ReactElement {
  const [span, setSpan] = useState<number>(RANGES['1 hour']);
  const { value: chart, error } = useScanned('chart', span);
  return (
    <section className="panel" aria-label="Usage chart">
      <header>
        <h2>{describePool(usage.pool)}</h2>
        <LimitButton usage={usage} />
        <RangeTabs span={span} onChange={setSpan} />
      </header>
      <TimeChart title="Terminals taken over time" history={chart} error={error} layers={LAYERS}>
        {chart && <ScaleAndMarks chart={chart} limit={usage.pool.max} />}
      </TimeChart>
      <div className="legends">
        <StateLegend counts={countsOfMachine(usage)} drawn={chart && drawnIn(chart)} />
        {chart && <MarkLegend chart={chart} limit={usage.pool.max} />}
      </div>
    </section>
  );
}

function drawnIn({ samples }: Chart): ShownState[] {
  return SERIES.filter((series) => samples.some((sample) => sample[series] > 0));
}

function isNearLimit({ samples }: Chart, limit: number): boolean {
  return Math.max(...samples.map(totalOf)) >= limit * SHOW_LIMIT_FROM;
}

function ScaleAndMarks({ chart, limit }: { chart: Chart; limit: number }): ReactElement {
  const { samples, marks } = chart;
  const middle = (samples[0]?.time ?? 0) + spanOf(chart) / 2;
  const showsLimit = isNearLimit(chart, limit);
  return (
    <>
      <YAxis width={40} allowDecimals={false} domain={[0, showsLimit ? limit : 'auto']} />
      {showsLimit && <ReferenceLine y={limit} stroke="var(--muted)" strokeDasharray="4 4" />}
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
    </>
  );
}

function MarkLegend({ chart, limit }: { chart: Chart; limit: number }): ReactElement {
  const { marks, gaps } = chart;
  const kinds = [...new Set(marks.map(({ isGentle }) => isGentle))];
  return (
    <ul className="legend small">
      {isNearLimit(chart, limit) && (
        <li>
          <span className="swatch limit" />
          the limit
        </li>
      )}
      <GapKey gaps={gaps} />
      {kinds.map((isGentle) => (
        <li key={String(isGentle)}>
          <span className="swatch mark" style={{ background: colourOf(isGentle) }} />
          {isGentle ? 'room was made, and nothing ended' : 'something was ended (Activity says by whom)'}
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
