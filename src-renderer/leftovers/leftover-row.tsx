import type { ReactElement } from 'react';
import type { Row } from '../../src-main/contract/leftovers/folding.ts';
import type { Leftover } from '../../src-main/contract/leftovers/leftovers.ts';
import { requestToEnd } from '../../src-main/contract/leftovers/requests.ts';
import { describeVerdict } from '../../src-main/contract/leftovers/wording.ts';
import { processKey } from '../../src-main/contract/processes/process.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { Paragraphs } from '../components/notice.tsx';
import { askAbout, goTo } from '../store.ts';
import { useLeftoverBrowsing } from './browsing.ts';
import { cellsOfRow } from './cells.ts';
import { canEnd, canUnkeep, isLoose } from './choices.ts';
import { FigureCells } from './figures.tsx';
import { Tick, type Ticks } from './tick.tsx';

/** About two lines of an open row. */
const MAX_NUMBERS = 20;
/** Copies may each have a reason of their own, such as one that names a PID. */
const MAX_VERDICTS = 3;

export interface RowActions {
  ticks: Ticks;
  keep(leftovers: Leftover[], isKept: boolean): void;
}

export function LeftoverRow({ row, ticks, keep }: RowActions & { row: Row }): ReactElement {
  const { lead, copies } = row;
  const cells = cellsOfRow(row);
  const isOpen = useLeftoverBrowsing(({ opened }) => copies.some((copy) => processKey(copy) === opened));
  const toggle = (): void => useLeftoverBrowsing.setState({ opened: isOpen ? null : processKey(lead) });
  const subject = `${cells.name} in ${cells.project}`;
  const unkeepable = copies.filter(canUnkeep);
  const isKeepable = isLoose(lead);
  return (
    <>
      <tr className="holder">
        <td>
          <Tick label={`Tick ${subject}`} leftovers={copies.filter(canEnd)} ticks={ticks} />
        </td>
        <td>
          <button className="opener" aria-expanded={isOpen} title="Show why" onClick={toggle}>
            <span>
              <strong>{cells.name}</strong> {cells.copies && <span className="tag">{cells.copies}</span>}{' '}
              {cells.tag && <span className="tag">{cells.tag}</span>}{' '}
              <span className="muted small whole-word">{cells.origin}</span>
            </span>
            <span className="command">{cells.command}</span>
          </button>
        </td>
        <FigureCells figures={cells} />
        <td className="number">
          {(isKeepable || unkeepable.length > 0) && (
            <button
              aria-description={subject}
              title={isKeepable ? 'Leave it running, and stop counting it as a problem' : undefined}
              onClick={() => keep(isKeepable ? copies : unkeepable, isKeepable)}
            >
              {isKeepable ? 'Keep' : 'Unkeep'}
            </button>
          )}
        </td>
        <td className="number">
          {canEnd(lead) && (
            <button
              className="trouble"
              aria-description={subject}
              onClick={() => askAbout(requestToEnd(copies))}
            >
              End…
            </button>
          )}
        </td>
      </tr>
      {isOpen && (
        <tr>
          <td colSpan={8}>
            <Reasons row={row} />
          </td>
        </tr>
      )}
    </>
  );
}

function Reasons({ row }: { row: Row }): ReactElement {
  const { lead, copies, ports, processCount } = row;
  const { origin, cpu, age } = cellsOfRow(row);
  const verdicts = [...new Set(copies.map(describeVerdict))];
  return (
    <div ref={scrollIntoSight} className="inset reasons" role="group" aria-label={`About ${lead.name}`}>
      <Paragraphs texts={verdicts.slice(0, MAX_VERDICTS)} />
      {copies.some((copy) => copy.kept_by === 'setting') && (
        <p>
          <button className="link" onClick={() => goTo('settings')}>
            Change what is always kept in Settings
          </button>
        </p>
      )}
      <dl className="small">
        <dt>What</dt>
        <dd>
          {origin}; {age} old, at {cpu} CPU
        </dd>
        <dt>Command</dt>
        <dd className="code">{lead.command}</dd>
        <dt>Folder</dt>
        <dd>{lead.folder ?? 'unknown'}</dd>
        <dt>{plural(processCount, 'process')}</dt>
        <dd>PID {listNumbers(copies.flatMap(({ pids }) => pids))}</dd>
        <dt>Ports</dt>
        <dd>{listNumbers(ports) || 'none'}</dd>
      </dl>
    </div>
  );
}

function scrollIntoSight(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function listNumbers(numbers: number[]): string {
  const listed = numbers.slice(0, MAX_NUMBERS).join(', ');
  return numbers.length > MAX_NUMBERS ? `${listed} and ${numbers.length - MAX_NUMBERS} more` : listed;
}
