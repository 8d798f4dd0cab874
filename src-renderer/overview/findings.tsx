import type { ReactElement } from 'react';
import { choicesForFinding } from '../../src-main/contract/remedies/choices.ts';
import { describeOffers } from '../../src-main/contract/remedies/offer-wording.ts';
import { CLEAN_ALL } from '../../src-main/contract/remedies/requests.ts';
import {
  findingKey,
  groupFindings,
  type FindingGroup,
} from '../../src-main/contract/terminals/finding-groups.ts';
import { isAllClear } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import {
  describeMembers,
  describePlace,
  describeVerdict,
} from '../../src-main/contract/terminals/wording.ts';
import { describeClock } from '../../src-main/contract/text/moments.ts';
import { request } from '../bridge.ts';
import { Empty } from '../components/notice.tsx';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';
import { askAbout, select, useStore } from '../store.ts';

export function Findings({ usage }: { usage: Usage }): ReactElement {
  const findings = usage.suspected_leaks;
  return (
    <section className="panel" aria-label="Suspected leaks">
      <header>
        <h2>Suspected leaks</h2>
        {findings.length > 0 && <button onClick={() => askAbout(CLEAN_ALL)}>Clean all…</button>}
      </header>
      {findings.length === 0 && (
        <Empty title={isAllClear(usage) ? 'Nothing is leaking' : 'Nothing is leaking that Honk can see'}>
          Honk keeps watching after you close this window.
        </Empty>
      )}
      <ul className="rows">
        {groupFindings(findings).map((group) => (
          <FindingRow key={group.key} group={group} />
        ))}
      </ul>
    </section>
  );
}

function FindingRow({ group }: { group: FindingGroup }): ReactElement {
  const { lead, members } = group;
  const key = findingKey(lead);
  const until = useStore((state) => state.snapshot.snoozed[key]);
  return (
    <li className="finding">
      <div className="grow">
        <p>
          <strong>{lead.name}</strong> <span className="muted">{describeMembers(group)}</span> {lead.reason}{' '}
          {until && <span className="tag">snoozed until {describeClock(until)}</span>}
        </p>
        <p>{describePlace(group)}</p>
        {describeOffers(lead.remedies).map((offer) => (
          <p key={offer} className="muted">
            {offer}
          </p>
        ))}
        <p className="muted">{describeVerdict(lead, members.length)}</p>
        <p className="muted">{lead.advice}</p>
      </div>
      <div className="actions">
        <button
          title="No alerts and nothing automatic for this finding, for an hour"
          onClick={() => void request('snooze', { key, snoozed: !until })}
        >
          {until ? 'Unsnooze' : 'Snooze'}
        </button>
        <button onClick={() => select(lead)}>Details</button>
        <RemedyButtons choices={choicesForFinding(group)} subject={lead} isLeaker={lead.kind !== 'orphan'} />
      </div>
    </li>
  );
}
