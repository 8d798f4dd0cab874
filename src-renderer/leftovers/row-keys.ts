import type { KeyboardEvent } from 'react';
import { LIST_STEPS } from '../components/list-steps.ts';

const CONTROL = ':is(button, input):enabled';

/** Moves the focus up and down a column, since Tab takes four steps for each row. */
export function moveBetweenRows(event: KeyboardEvent<HTMLElement>): void {
  const step = LIST_STEPS[event.key];
  const cell = (event.target as HTMLElement).closest<HTMLTableCellElement>('.holder > td');
  if (!step || !cell) return;
  event.preventDefault();
  const selector = `.holder > td:nth-child(${cell.cellIndex + 1}) ${CONTROL}`;
  const column = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const position = column.indexOf(event.target as HTMLElement);
  const next = Math.max(0, Math.min(column.length - 1, position + step));
  column[next]?.focus();
}
