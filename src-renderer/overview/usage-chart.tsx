import { useState, type ReactElement } from 'react';
import { ReferenceLine, YAxis } from 'recharts';
import { RANGES, totalOf, type Chart } from '../../src-main/contract/terminals/history.ts';
import { withKeptApart } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { SERIES, StateLegend } from '../components/states.tsx';
import { GapKey, LABEL_ROW, RangeTabs, spanOf, TimeChart } from '../components/time-chart.tsx';
import { useScanned } from '../queries.ts';

/** Below this share of the limit, drawing the limit to scale would flatten the usage. */
const SHOW_LIMIT_FROM = 0.1;
const LAYERS = SERIES.map((series) => ({ field: series, name: series, colour: `var(--${series})` }));

export function UsageChart({ usage }: { usage: Usage }): ReactElement {
  const [span, setSpan] = useState<number>(RANGES['1 hour']);
  const { value: chart, error } = useScanned('chart', span);
  return (
    <section className="panel" aria-label="Usage chart">
      <header>
        <h2>Terminals in use</h2>
        <RangeTabs span={span} onChange={setSpan} />
      </header>
      <TimeChart title="Terminals in use over time" history={chart} error={error} layers={LAYERS}>
        {chart && <ScaleAndMarks chart={chart} limit={usage.pool.max} />}
      </TimeChart>
      <div className="legends">
        <StateLegend
          counts={{ ...withKeptApart(usage.states, usage.kept_ptys), unattributed: usage.unattributed_ptys }}
        />
        {chart && <MarkLegend chart={chart} />}
      </div>
    </section>
  );
}

function ScaleAndMarks({ chart, limit }: { chart: Chart; limit: number }): ReactElement {
  const { samples, marks } = chart;
  const middle = (samples[0]?.time ?? 0) + spanOf(chart) / 2;
  const showsLimit = Math.max(...samples.map(totalOf)) >= limit * SHOW_LIMIT_FROM;
  return (
    <>
      <YAxis width={40} allowDecimals={false} domain={[0, showsLimit ? limit : 'auto']} />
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
    </>
  );
}

function MarkLegend({ chart: { marks, gaps } }: { chart: Chart }): ReactElement {
  const kinds = [...new Set(marks.map(({ isGentle }) => isGentle))];
  return (
    <ul className="legend small">
      <GapKey gaps={gaps} />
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
