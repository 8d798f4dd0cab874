import type { ReactElement, ReactNode } from 'react';
import type { Activity } from '../../src-main/contract/monitor/history.ts';
import { describeDateTime } from '../../src-main/contract/text/quantities.ts';

interface Props {
  item: Activity;
  children?: ReactNode;
}

export function ActivityRow({ item: { time, kind, title, body }, children }: Props): ReactElement {
  return (
    <li>
      <div className="grow">
        <p>
          <strong>{title}</strong> {kind === 'kill' && <span className="tag">audit trail</span>}
        </p>
        <p className="muted">{body}</p>
        {children}
      </div>
      <time className="muted">{describeDateTime(time)}</time>
    </li>
  );
}
