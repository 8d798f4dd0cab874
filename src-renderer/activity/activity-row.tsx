import type { ReactElement } from 'react';
import { ACTORS } from '../../src-main/contract/audit/actors.ts';
import type { Activity, Severity } from '../../src-main/contract/monitor/history.ts';
import { describeClock, describeDateTime } from '../../src-main/contract/text/quantities.ts';

const SEVERITIES: Record<Severity, string> = { info: 'Info', warning: 'Warning', critical: 'Critical' };

/** All that its row shows, for a search. */
export function wordsOf({ time, severity, actor, title, body }: Activity): string[] {
  return [describeClock(time), SEVERITIES[severity], title, actor ? ACTORS[actor] : '', body];
}

export function ActivityRow({ item }: { item: Activity }): ReactElement {
  const [clock, severity, title, actor, body] = wordsOf(item);
  return (
    <li className="activity-row">
      <time className="muted" title={describeDateTime(item.time)}>
        {clock}
      </time>
      <span className={`tag severity ${item.severity}`}>{severity}</span>
      <div className="grow">
        <p>
          <strong>{title}</strong> {actor && <span className="actor">{actor}</span>}
        </p>
        <p className="muted">{body}</p>
      </div>
    </li>
  );
}
