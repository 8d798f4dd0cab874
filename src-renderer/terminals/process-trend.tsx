import type { ReactElement } from 'react';
import { Line, LineChart, XAxis, YAxis } from 'recharts';
import type { ProcessReport } from '../../src-main/contract/terminals/usage.ts';
import { withBreaks } from '../components/breaks.ts';
import { useScanned } from '../queries.ts';
import { useStore } from '../store.ts';
import { whyNoTrend } from './no-trend.ts';

/** Each line runs from nothing up to its peak, which is written under it. */
const MEASURES = {
  ptys: (count: number) => `${count} held`,
  cpu: (percent: number) => `${percent.toFixed(1)}% CPU`,
  memory: (megabytes: number) => `${megabytes.toFixed(0)} MB`,
};
type Measure = keyof typeof MEASURES;

export function ProcessTrend({ subject }: { subject: ProcessReport }): ReactElement {
  const { pid, start_id } = subject;
  const { value: trend, error } = useScanned('trend', { pid, start_id });
  const processes = useStore((state) => state.snapshot.usage?.processes);
  const absence = error
    ? `The trend could not be read: ${error}`
    : trend && whyNoTrend(subject, processes ?? [], trend.samples.length);
  const now = { ptys: subject.owned_count, cpu: subject.cpu_percent, memory: subject.memory_mb };
  const peakOf = (key: Measure): number => Math.max(...(trend?.samples.map((sample) => sample[key]) ?? []));
  return (
    <div className="trend">
      {(Object.keys(MEASURES) as Measure[]).map((key) => (
        <div key={key}>
          {trend && !absence && (
            <LineChart
              responsive
              width="100%"
              height={36}
              data={withBreaks(trend.samples, trend.gaps)}
              accessibilityLayer={false}
              margin={{ top: 2, bottom: 2 }}
            >
              <XAxis hide dataKey="time" type="number" domain={['dataMin', 'dataMax']} />
              <YAxis hide domain={[0, 'dataMax']} />
              <Line
                dataKey={key}
                dot={false}
                activeDot={false}
                stroke="var(--active)"
                strokeWidth={1.5}
                isAnimationActive={false}
              />
            </LineChart>
          )}
          <p>{MEASURES[key](now[key])}</p>
          {trend && !absence && (
            <p className="muted">peak {Number(peakOf(key).toFixed(key === 'cpu' ? 1 : 0))}</p>
          )}
        </div>
      ))}
      {!trend && !error && <p className="muted">Reading the history…</p>}
      {absence && <p className="muted">{absence}</p>}
    </div>
  );
}
