import { useState, type ReactElement } from 'react';
import type { Finding } from '../../src-main/contract/monitor/findings.ts';
import { SNOOZE_HOLDS } from '../../src-main/contract/monitor/pause.ts';
import { primaryChoice } from '../../src-main/contract/remedies/choices.ts';
import { describeClock } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import type { MenuItem } from '../components/menu.tsx';
import { Paragraphs } from '../components/notice.tsx';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';
import { follow, useStore } from '../store.ts';

/** A headline, a place and one button. The reasons open on request, and all else is in the menu. */
export function FindingRow({ finding }: { finding: Finding }): ReactElement {
  const { title, subject, place, automatic, notes = [], choices = [], snoozeKey: key } = finding;
  const until = useStore((state) => (key ? state.snapshot.snoozed[key] : undefined));
  const [isOpen, setIsOpen] = useState(false);
  const primary = primaryChoice(choices);
  const hasRemedy = primary !== undefined;
  const where = [place && `in ${place}`, subject.aside].filter(Boolean).join(', ');
  const showDetails = (): void => follow(finding.details);

  const extras: MenuItem[] = hasRemedy ? [{ label: 'Show details', choose: showDetails }] : [];
  if (key) {
    extras.push({
      label: until ? 'End the snooze' : 'Snooze for an hour',
      hint: until ? undefined : `${SNOOZE_HOLDS}.`,
      choose: () => void request('snooze', { key, snoozed: !until }),
    });
  }

  return (
    <li className="finding">
      <div className="grow">
        <p>
          <strong>{title}</strong>{' '}
          {until && <span className="tag">snoozed until {describeClock(until)}</span>}
        </p>
        <p className="muted">
          {where}{' '}
          {notes.length > 0 && (
            <button
              className="link"
              aria-expanded={isOpen}
              aria-description={title}
              onClick={() => setIsOpen(!isOpen)}
            >
              Why?
            </button>
          )}
        </p>
        {automatic && <p>{automatic}</p>}
      </div>
      {primary && !primary.isGrave && <span className="muted small">It keeps running</span>}
      <div className="actions">
        {!hasRemedy && (
          <button aria-description={title} onClick={showDetails}>
            Show details
          </button>
        )}
        <RemedyButtons choices={choices} name={subject.name} leaker={finding.reportOn} extras={extras} />
      </div>
      {isOpen && (
        <div className="inset why">
          <Paragraphs texts={notes} />
        </div>
      )}
    </li>
  );
}
