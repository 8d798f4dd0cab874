import type { ReactElement } from 'react';
import type { Activity } from '../../src-main/contract/monitor/history.ts';

export function ActivityRow({ item: { time, kind, title, body } }: { item: Activity }): ReactElement {
  return (
    <li>
      <div className="grow">
        <p>
          <strong>{title}</strong> {kind === 'kill' && <span className="tag">audit trail</span>}
        </p>
        <p className="muted">{body}</p>
      </div>
      <time className="muted">{new Date(time).toLocaleString()}</time>
    </li>
  );
}
