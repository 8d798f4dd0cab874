import type { ReactElement, ReactNode } from 'react';
import {
  alarmsIn,
  countOf,
  findingsIn,
  type Finding,
  type Health,
  type Section,
} from '../../src-main/contract/monitor/findings.ts';
import { describeClock, plural } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import { Empty, Paragraphs } from '../components/notice.tsx';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';
import { askAbout, follow, useStore } from '../store.ts';

const URGENCY: Record<Health, number> = { critical: 2, attention: 1, ok: 0, unknown: 0 };

/** Every feature's findings, a panel each, worst first. */
export function Findings(): ReactNode {
  const sections = useStore((state) => state.snapshot.sections);
  const withFindings = sections.filter(({ findings }) => findings.length > 0);
  const worstFirst = withFindings.toSorted((a, b) => URGENCY[b.health] - URGENCY[a.health]);
  return worstFirst.map((section) => <SectionPanel key={section.title} {...section} />);
}

/** Only while no feature has a finding or an alarm, since one's all-clear would read as everyone's. */
export function NoFindings(): ReactNode {
  const sections = useStore((state) => state.snapshot.sections);
  if (findingsIn(sections).length > 0 || alarmsIn(sections).length > 0) return null;
  const { title, whenEmpty } = sections.find((section) => section.whenEmpty) ?? {};
  if (!whenEmpty) return null;
  return (
    <section className="panel" aria-label={title}>
      <h2>{title}</h2>
      <Empty title={whenEmpty.title}>Honk keeps watching after you close this window.</Empty>
    </section>
  );
}

function SectionPanel({ title, view, noun, findings, mostAtAGlance, cleanAll }: Section): ReactElement {
  // A feature with a view of its own has the rest there.
  const listed = view === 'overview' ? findings : findings.slice(0, mostAtAGlance);
  const unlisted = countOf(findings) - countOf(listed);
  return (
    <section className="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {cleanAll && (
          <button aria-description={title} onClick={() => askAbout(cleanAll)}>
            Clean all…
          </button>
        )}
      </header>
      <ul className="rows">
        {listed.map((finding) => (
          <FindingRow key={finding.key} finding={finding} />
        ))}
      </ul>
      {unlisted > 0 && (
        <button className="link" onClick={() => follow({ view })}>
          Show {plural(unlisted, `more ${noun}`)}
        </button>
      )}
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
