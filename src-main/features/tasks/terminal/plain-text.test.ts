import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coreOf, createEmulator } from './emulator.ts';
import { speedUpPlainText } from './plain-text.ts';

const piece = fc.oneof(
  fc.string({ maxLength: 30, size: 'max' }),
  fc.constantFrom('漢', '字字', '\u0301', '👍', '\ufe0f', 'é', '\r', '\n', '\b', '\t'),
  // Moves, attributes, a link, insert mode, wrapping, line drawing, a region, the other screen and a repeat.
  fc.constantFrom(
    '\x1b[H',
    '\x1b[3D',
    '\x1b[2;19H',
    '\x1b[31;4:3m',
    '\x1b[m',
    '\x1b]8;;x\x07',
    '\x1b]8;;\x07',
  ),
  fc.constantFrom('\x1b[4h', '\x1b[4l', '\x1b[?7l', '\x1b[?7h', '\x1b(0', '\x1b(B', '\x1b[2;3r'),
  fc.constantFrom('\x1b[?1049h', '\x1b[?1049l', '\x1b[3b'),
);

function cellsAfter(reads, prepare) {
  const terminal = createEmulator({ rows: 4, cols: 20 });
  prepare(terminal);
  for (const read of reads) coreOf(terminal)._inputHandler.parse(read);
  const { active } = terminal.buffer;
  const lines = Array.from({ length: active.length }, (_, row) => {
    const line = active.getLine(row);
    const cells = Array.from({ length: 20 }, (_, column) => line.getCell(column));
    return [
      line.isWrapped,
      ...cells.map((cell) => [cell.getChars(), cell.getWidth(), cell.fg, cell.bg].join()),
    ];
  });
  return { lines, cursor: [active.cursorX, active.cursorY] };
}

test('every cell ends up as xterm by itself would leave it', () => {
  const read = fc.array(piece, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.array(read, { minLength: 1, maxLength: 4 }), (reads) => {
      expect(cellsAfter(reads, speedUpPlainText)).toEqual(cellsAfter(reads, () => {}));
    }),
    { seed: 1, numRuns: 300 },
  );
});
