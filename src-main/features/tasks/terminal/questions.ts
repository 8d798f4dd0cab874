import type { View } from './screen.ts';

// An agent that can take a prompt has its input box and a footer last on its screen, and a dialog takes their place.
// So only the last rows are read, and a list or a question in the conversation above counts for nothing.

const FRAME = /[\u2500-\u257f]/g;
const KEYS_OF_A_DIALOG =
  /\benter (?:to )?(?:confirm|continue|select)\b|\btab to amend\b|↑\/↓ to (?:choose|select)|[([]y\/n[)\]]/i;
const CHOICE = /^(?:[❯›●>] +)?\d[.)] /;
const MARKED_CHOICE = /^[❯›●>] +\d[.)] /;
/** More than a menu has choices. */
const MENU_ROWS = 10;

/** Whether Enter would now choose something. */
export function showsDialog(view: View): boolean {
  const rows = filledRows(view).slice(-MENU_ROWS);
  const last = rows.at(-1) ?? '';
  return KEYS_OF_A_DIALOG.test(last) || (CHOICE.test(last) && rows.some((row) => MARKED_CHOICE.test(row)));
}

export function endsInQuestion(view: View): boolean {
  return filledRows(view).at(-1)?.endsWith('?') ?? false;
}

/** Its letters, without the marks that blink and the clocks that count. */
export function wordsOf({ rows }: View): string {
  return rows.join('').replaceAll(/\P{L}/gu, '');
}

export function isBlank({ rows }: View): boolean {
  return rows.every((row) => row === '');
}

function filledRows({ rows }: View): string[] {
  return rows.map((row) => row.replaceAll(FRAME, '').trim()).filter((row) => row !== '');
}
