import type { ReactElement, ReactNode } from 'react';
import type { Finding, Section } from '../../src-main/contract/monitor/findings.ts';
import { describeClock } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import { Empty, Paragraphs } from '../components/notice.tsx';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';
import { askAbout, follow, useStore } from '../store.ts';

/** Every feature's findings, a panel each. */
export function Findings(): ReactNode {
  const sections = useStore((state) => state.snapshot.sections);
  return sections.map((section) => <SectionPanel key={section.title} {...section} />);
}

function SectionPanel({ title, findings, whenEmpty, cleanAll }: Section): ReactNode {
  const isEmpty = findings.length === 0;
  if (isEmpty && !whenEmpty) return null;
  return (
    <section className="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {cleanAll && !isEmpty && <button onClick={() => askAbout(cleanAll)}>Clean all…</button>}
      </header>
      {isEmpty && whenEmpty && (
        <Empty title={whenEmpty.title}>Honk keeps watching after you close this window.</Empty>
      )}
      <ul className="rows">
        {findings.map((finding) => (
          <FindingRow key={finding.key} finding={finding} />
        ))}
      </ul>
    </section>
  );
}

function FindingRow({ finding }: { finding: Finding }): ReactElement {
  const { row, place, notes = [], choices = [], snoozeKey: key } = finding;
  const until = useStore((state) => (key ? state.snapshot.snoozed[key] : undefined));
  return (
    <li className="finding">
      <div className="grow">
        <p>
          <strong>{row.name}</strong> <span className="muted">{row.aside}</span> {row.reason}{' '}
          {until && <span className="tag">snoozed until {describeClock(until)}</span>}
        </p>
        {place && <p>{place}</p>}
        <Paragraphs texts={notes} className="muted" />
      </div>
      <div className="actions">
        {key && (
          <button
            title="No alerts and nothing automatic for this finding, for an hour"
            onClick={() => void request('snooze', { key, snoozed: !until })}
          >
            {until ? 'Unsnooze' : 'Snooze'}
          </button>
        )}
        <button onClick={() => follow(finding.details)}>Details</button>
        <RemedyButtons choices={choices} name={row.name} leaker={finding.reportOn} />
      </div>
    </li>
  );
}
