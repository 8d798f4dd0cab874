import { useVirtualizer } from '@tanstack/react-virtual';
import { Fragment, useLayoutEffect, useMemo, useRef } from 'react';
import type { KeyboardEvent, ReactElement, ReactNode } from 'react';
import { isSameProcess } from '../../src-main/contract/processes/process.ts';
import { endRequest } from '../../src-main/contract/remedies/requests.ts';
import { byFamily, treeName, type FamilyRow } from '../../src-main/contract/terminals/families.ts';
import type { ProcessReport } from '../../src-main/contract/terminals/usage.ts';
import { LIST_STEPS } from '../components/list-steps.ts';
import { askAbout, select, useStore } from '../store.ts';
import {
  cellClass,
  COLUMNS,
  sortProcesses,
  textOfCell,
  useBrowsing,
  type Column,
  type Sort,
} from './columns.ts';
import { SUSPECT_TAG, tagsOf } from './process-words.ts';

/** As in terminals.css. */
const ROW_HEIGHT = 28;

interface Props {
  processes: ProcessReport[];
  suspects: Set<number>;
}

export function ProcessTable({ processes, suspects }: Props): ReactElement {
  const { query, sort } = useBrowsing();
  const rows = useMemo(() => byFamily(sortProcesses(processes, sort)), [processes, sort]);
  const selected = useStore((state) => state.selected);
  const position = rows.findIndex((row) => isSameProcess(row, selected));
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 4,
  });
  // The old place in the list means nothing in a new one, and would hide its first rows.
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [query, sort]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = LIST_STEPS[event.key];
    const current = rows[position];
    if (step) {
      event.preventDefault();
      const next = Math.max(0, Math.min(rows.length - 1, position + step));
      select(rows[next] ?? null);
      virtualizer.scrollToIndex(next);
    } else if (event.key === 'Escape') {
      select(null);
    } else if (['Delete', 'Backspace'].includes(event.key) && current && current.action !== 'never') {
      askAbout(endRequest([current]));
    }
  }

  return (
    <div
      ref={scroller}
      className="panel grid"
      role="grid"
      aria-label="Processes"
      aria-rowcount={rows.length + 1}
      aria-activedescendant={position < 0 ? undefined : `process-${selected?.pid}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        <div role="row" className="head" aria-rowindex={1}>
          {COLUMNS.map((column) => (
            <Heading key={column.key} column={column} sort={sort} />
          ))}
        </div>
        {virtualizer.getVirtualItems().map(({ index, start }, slot) => {
          const row = rows[index] as FamilyRow;
          // Keyed by its slot on screen, so that scrolling and sorting change text and rebuild no elements.
          return (
            <div
              key={slot}
              id={`process-${row.pid}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === position}
              style={{ top: start }}
              onClick={() => select(row)}
            >
              {COLUMNS.map((column) => (
                <div key={column.key} role="gridcell" className={cellClass(column)}>
                  {cell(row, column, suspects.has(row.pid))}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Heading({ column, sort }: { column: Column; sort: Sort }): ReactElement {
  const isSorted = sort.key === column.key;
  const descending = isSorted ? !sort.descending : column.decimals !== undefined;
  const direction = sort.descending ? 'descending' : 'ascending';
  return (
    <div role="columnheader" className={cellClass(column)} aria-sort={isSorted ? direction : undefined}>
      <button
        className="link"
        onClick={() => useBrowsing.setState({ sort: { key: column.key, descending } })}
      >
        {column.title}
      </button>
    </div>
  );
}

function cell(row: FamilyRow, column: Column, isSuspect: boolean): ReactNode {
  if (column.key !== 'name') return textOfCell(row, column);
  return (
    <>
      {treeName(row)} {isSuspect && <span className="tag trouble">{SUSPECT_TAG}</span>}{' '}
      {tagsOf(row).map((tag) => (
        <Fragment key={tag}>
          <span className="tag">{tag}</span>{' '}
        </Fragment>
      ))}
      <span className="muted">{row.place}</span>
    </>
  );
}
