import type { Terminal } from '@xterm/headless';
import type { Size } from '../../../contract/tasks/terminal.ts';
import { coreOf, type Core, type Line, type StringParser } from './emulator.ts';

/** In UTF-16 units. The longest that a language or an emoji needs is a regional flag, with 14. */
export const MAX_CELL_LENGTH = 16;
/** The host reads only the start of a string, to tell its kind. Clients get the whole. */
export const MAX_STRING_LENGTH = 4096;
/** Any but 0, which means that a cell is no link. */
const LINK_ID = 1;

/** The sequences for which xterm loops as often as it is told, each with the count that covers a screen. */
export const COUNT_LIMITS: Record<string, (size: Size) => number> = {
  L: ({ rows }) => rows, // Insert lines
  M: ({ rows }) => rows, // Delete lines
  S: ({ rows }) => rows, // Scroll up
  T: ({ rows }) => rows, // Scroll down
  I: ({ cols }) => cols, // Tab forwards
  Z: ({ cols }) => cols, // Tab backwards
  b: ({ rows, cols }) => rows * cols, // Repeat the last character
};

let areCellsLimited = false;

/**
 * Keeps what one sequence can cost within the size of the screen, since all sessions share a thread. The
 * limits sit behind xterm's parser, so no spelling of a sequence gets round them, and plain text pays nothing.
 */
export function limitWork(terminal: Terminal): void {
  const core = coreOf(terminal);
  limitCounts(terminal, core);
  limitStrings(core);
  limitCells(core);
  forgetLinks(core);
}

function limitCounts(terminal: Terminal, core: Core): void {
  for (const [final, limitFor] of Object.entries(COUNT_LIMITS)) {
    core.registerCsiHandler({ final }, ({ params }) => {
      const costOfEach = final === 'b' ? lengthOfLastCharacter(terminal) : 1;
      const limit = Math.ceil(limitFor(terminal) / costOfEach);
      params[0] = Math.min(params[0] ?? 0, limit);
      return false; // So that xterm carries it out.
    });
  }
}

function lengthOfLastCharacter({ buffer: { active } }: Terminal): number {
  const line = active.getLine(active.baseY + active.cursorY);
  // The second cell of a wide character is empty.
  const text = line?.getCell(active.cursorX - 1)?.getChars() || line?.getCell(active.cursorX - 2)?.getChars();
  return text?.length || 1;
}

/** xterm gathers up to 10 MB of an OSC or a DCS. It keeps nothing of an APC, a PM or an SOS. */
function limitStrings(core: Core): void {
  const { _oscParser: osc, _dcsParser: dcs } = core._inputHandler._parser;
  const startOsc = osc.start.bind(osc);
  const startDcs = dcs.hook.bind(dcs);
  let room = 0;
  osc.start = () => {
    room = MAX_STRING_LENGTH;
    startOsc();
  };
  dcs.hook = (...header) => {
    room = MAX_STRING_LENGTH;
    startDcs(...header);
  };
  for (const parser of [osc, dcs] as StringParser[]) {
    const put = parser.put.bind(parser);
    parser.put = (data, start, end) => {
      const length = Math.min(end - start, room);
      room -= length;
      if (length > 0) put(data, start, start + length);
    };
  }
}

/** Combining marks pile up in one cell. The lines of all terminals share a class, so once is enough. */
function limitCells(core: Core): void {
  if (areCellsLimited) return;
  areCellsLimited = true;
  const everyLine = Object.getPrototypeOf(core.buffer.lines.get(0)) as Line;
  const add = everyLine.addCodepointToCell;
  everyLine.addCodepointToCell = function (this: Line, column, codePoint, width) {
    if (this.getString(column).length < MAX_CELL_LENGTH) add.call(this, column, codePoint, width);
  };
}

/** xterm would keep every link's address, and visit each at every scroll. A repaint only underlines them. */
function forgetLinks({ _oscLinkService: links }: Core): void {
  links.registerLink = () => LINK_ID;
  links.addLineToLink = () => {};
}
