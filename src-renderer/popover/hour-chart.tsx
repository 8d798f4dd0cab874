import { useEffect, useState, type ReactElement } from 'react';
import type { LastHour } from '../../src-main/contract/app/popover.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { request } from './bridge.ts';

/** The drawing's own units. It is stretched to its box. */
const SIZE = 100;
/** Keeps the peak off the top edge. */
const HEADROOM = 1.1;
/** So that one terminal more does not look like a surge. The scale is a multiple of it. */
const LEAST_SCALE = 20;

export function HourChart({ scannedAt, limit }: { scannedAt: number | null; limit: number }): ReactElement {
  const [{ hour, error }, setLoaded] = useState<{ hour?: LastHour; error?: string }>({});
  useEffect(() => {
    request('lastHour', undefined).then(
      (loaded) => setLoaded({ hour: loaded }),
      (failure: unknown) => setLoaded({ error: errorMessage(failure) }),
    );
  }, [scannedAt]);

  const totals = hour?.runs.flat().map(({ total }) => total) ?? [];
  const peak = totals.length > 0 ? Math.max(...totals) : null;
  const withoutPlot = error ?? (hour ? 'Nothing was recorded in the last hour.' : 'Reading the history…');
  return (
    <div>
      <div className="plot">
        {hour && peak !== null ? (
          <>
            <Plot hour={hour} peak={peak} scale={scaleFor(peak, limit)} />
            <span className="scale top muted">{scaleFor(peak, limit)}</span>
            <span className="scale bottom muted">0</span>
          </>
        ) : (
          <p className="muted clamped">{withoutPlot}</p>
        )}
      </div>
      <p className="axis muted">
        <span>1 hour ago</span>
        <span>{peak !== null && `peak ${peak}`}</span>
        <span>now</span>
      </p>
    </div>
  );
}

function scaleFor(peak: number, limit: number): number {
  const roomy = Math.max(Math.ceil((peak * HEADROOM) / LEAST_SCALE), 1) * LEAST_SCALE;
  // The limit may have been higher within the hour.
  return Math.min(roomy, Math.max(limit, peak, 1));
}

function Plot({
  hour: { start, end, runs },
  peak,
  scale,
}: {
  hour: LastHour;
  peak: number;
  scale: number;
}): ReactElement {
  const x = (time: number): number => (SIZE * (time - start)) / (end - start);
  const y = (total: number): number => SIZE * (1 - total / scale);
  return (
    <svg
      role="img"
      aria-label={`Terminals taken over the last hour, with a peak of ${peak}`}
      viewBox={`0 0 ${SIZE} ${SIZE}`}
      preserveAspectRatio="none"
    >
      {runs.map((run, index) => {
        const points = run.map(({ time, total }) => `${x(time)},${y(total)}`).join(' ');
        const times = run.map(({ time }) => time);
        const floor = `${x(Math.max(...times))},${SIZE} ${x(Math.min(...times))},${SIZE}`;
        return (
          <g key={index}>
            <polygon points={`${points} ${floor}`} />
            {/* The step of no length makes a dot of a run that has one point. */}
            <path d={`M ${points} h 0`} />
          </g>
        );
      })}
    </svg>
  );
}
