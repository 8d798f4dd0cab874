import type { ReactElement } from 'react';
import {
  findingKey,
  groupFindings,
  type FindingGroup,
} from '../../src-main/contract/leaks/finding-groups.ts';
import type { FindingReport } from '../../src-main/contract/leaks/usage.ts';
import { describeVerdict } from '../../src-main/contract/leaks/wording.ts';
import { cleanAllRequest, endRequest } from '../../src-main/contract/remedies/requests.ts';
import { request } from '../bridge.ts';
import { Empty } from '../components/notice.tsx';
import { askAbout, select, useStore } from '../store.ts';

export function Findings({ findings }: { findings: FindingReport[] }): ReactElement {
  const cleanAll = cleanAllRequest(findings);
  return (
    <section className="panel" aria-label="Suspected leaks">
      <header>
        <h2>Suspected leaks</h2>
        {cleanAll && (
          <button className="primary" onClick={() => askAbout(cleanAll)}>
            Clean all…
          </button>
        )}
      </header>
      {findings.length === 0 && (
        <Empty title="Nothing is leaking">Honk keeps watching after you close this window.</Empty>
      )}
      <ul className="rows">
        {groupFindings(findings).map((group) => (
          <FindingRow key={group.key} group={group} />
        ))}
      </ul>
    </section>
  );
}

function FindingRow({ group: { lead, members } }: { group: FindingGroup }): ReactElement {
  const key = findingKey(lead);
  const until = useStore((state) => state.snapshot.snoozed[key]);
  return (
    <li>
      <div className="grow">
        <p>
          <strong>{lead.name}</strong>{' '}
          <span className="muted">
            {members.length > 1 ? `${members.length} processes, each` : `PID ${lead.pid}`}
          </span>{' '}
          {lead.reason}{' '}
          {until && (
            <span className="tag">
              snoozed until {new Date(until).toLocaleTimeString([], { timeStyle: 'short' })}
            </span>
          )}
        </p>
        <p className="command">{lead.command}</p>
        <p className="muted">{describeVerdict(lead)}</p>
        <p>{lead.advice}</p>
      </div>
      <button
        title="No alerts and no auto-kill for this finding, for an hour"
        onClick={() => void request('snooze', { key, snoozed: !until })}
      >
        {until ? 'Unsnooze' : 'Snooze'}
      </button>
      <button onClick={() => select(lead)}>Details</button>
      {lead.action !== 'never' && <button onClick={() => askAbout(endRequest(members))}>End…</button>}
    </li>
  );
}
