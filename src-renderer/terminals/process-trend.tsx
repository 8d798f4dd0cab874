import type { ReactElement } from 'react';
import { Line, LineChart, XAxis, YAxis } from 'recharts';
import type { ProcessReport } from '../../src-main/contract/terminals/usage.ts';
import { withBreaks } from '../components/breaks.ts';
import { useScanned } from '../queries.ts';
import { useStore } from '../store.ts';
import { whyNoTrend } from './no-trend.ts';

export function ProcessTrend({ subject }: { subject: ProcessReport }): ReactElement {
  const { pid, start_id } = subject;
  const { value: trend, error } = useScanned('trend', { pid, start_id });
  const processes = useStore((state) => state.snapshot.usage?.processes);
  const absence = error
    ? `The trend could not be read: ${error}`
    : trend && whyNoTrend(subject, processes ?? [], trend.samples.length);
  const lines = {
    ptys: `${subject.owned_count} owned`,
    cpu: `${subject.cpu_percent.toFixed(1)}% CPU`,
    memory: `${subject.memory_mb.toFixed(0)} MB`,
  };
  return (
    <div className="trend">
      {Object.entries(lines).map(([key, label]) => (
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
              <YAxis hide />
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
          {label}
        </div>
      ))}
      {absence && <p className="muted">{absence}</p>}
    </div>
  );
}
