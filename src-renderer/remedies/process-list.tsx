import type { ReactElement, ReactNode } from 'react';
import type { NonEmpty } from '../../src-main/contract/collections.ts';
import type { Resume } from '../../src-main/contract/remedies/details.ts';
import { describePids, foldAlike, identicalIn } from '../../src-main/contract/remedies/folding.ts';
import { describeGentlerWay } from '../../src-main/contract/remedies/plan-wording.ts';
import type { Wanted } from '../../src-main/contract/remedies/plan.ts';
import { namedRequest } from '../../src-main/contract/remedies/requests.ts';
import { labelOffer } from '../../src-main/contract/remedies/wording.ts';
import type { Offer } from '../../src-main/contract/terminals/usage.ts';
import { describePlaces } from '../../src-main/contract/terminals/wording.ts';
import { Paragraphs } from '../components/notice.tsx';
import { askInstead } from '../store.ts';
import { ResumeLine } from './resume-line.tsx';

/** A process, with what a dialog says of it. */
export interface Item extends Omit<Wanted, 'sessions'> {
  note: string;
  place?: string;
  command?: string;
  warnings?: string[];
  notes?: string[];
  resume?: Resume;
  gentler?: Offer;
}

export function ProcessList({ items }: { items: Item[] }): ReactNode {
  if (items.length === 0) return null;
  const rows = foldAlike(items, ({ note, warnings, notes, resume, gentler }) => [
    note,
    warnings,
    notes,
    resume,
    gentler,
  ]);
  return (
    <ul className="rows">
      {rows.map((copies) => (
        <Row key={copies[0].pid} copies={copies} />
      ))}
    </ul>
  );
}

function Row({ copies }: { copies: NonEmpty<Item> }): ReactElement {
  const [{ name, note, command, warnings, notes, resume, gentler }] = copies;
  const places = describePlaces(copies);
  const isCommon = copies.every((each) => each.command === command);

  return (
    <li>
      <div className="grow">
        <p>
          <strong>{name}</strong> <span className="muted">{describePids(copies)}</span> {note}
        </p>
        {places && <p className="muted">in {places}</p>}
        {command && isCommon && <p className="command">{command}</p>}
        {identicalIn(copies).length > 1 && <EachOf copies={copies} />}
        <Paragraphs texts={warnings} className="trouble" />
        <Paragraphs texts={notes} className="note" />
        {gentler && <GentlerWay offer={gentler} copies={copies} />}
        {resume && <ResumeLine resume={resume} />}
      </div>
    </li>
  );
}

function EachOf({ copies }: { copies: Item[] }): ReactElement {
  return (
    <details>
      <summary>Show all {copies.length}</summary>
      <div className="inset small">
        {copies.map(({ pid, place, command }) => (
          <p key={pid} className="cut" title={command}>
            PID {pid} <span className="muted">{place}</span> <span className="command">{command}</span>
          </p>
        ))}
      </div>
    </details>
  );
}

function GentlerWay({ offer, copies }: { offer: Offer; copies: Item[] }): ReactElement {
  // The offer's figure is that of one process.
  const label =
    copies.length === 1 || offer.targets ? labelOffer(offer) : labelOffer({ ...offer, available: false });
  return (
    <div className="notice offer note">
      <p className="grow">{describeGentlerWay(offer)}</p>
      <button onClick={() => askInstead(namedRequest(offer.kind, copies, offer))}>{label}</button>
    </div>
  );
}
