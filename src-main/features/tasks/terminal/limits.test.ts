import { SerializeAddon } from '@xterm/addon-serialize';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { coreOf, createEmulator } from './emulator.ts';
import { limitWork, MAX_CELL_LENGTH, MAX_STRING_LENGTH } from './limits.ts';
import { withinLimits } from './output-filter.ts';

const SIZE = { rows: 6, cols: 20 };
const ACCENT = '\u0301';

function emulator({ isLimited = true } = {}) {
  const terminal = createEmulator(SIZE);
  const serializer = new SerializeAddon();
  terminal.loadAddon(serializer);
  if (isLimited) limitWork(terminal);
  const core = coreOf(terminal);
  const write = (text) => core._inputHandler.parse(text);
  return { terminal, core, write, contents: () => serializer.serialize() };
}

test.each([
  ...[...'LMST'].map((final) => [`\x1b[9999${final}`, 'getBlankLine', SIZE.rows]),
  ['\x9b2147483647S', 'getBlankLine', SIZE.rows],
  [`\x1b[${'0'.repeat(5000)}99\x0099;1S`, 'getBlankLine', SIZE.rows],
  ['\x1b[9999I', 'nextStop', SIZE.cols],
  ['\x1b[9999Z', 'prevStop', SIZE.cols],
])('count %# is carried out no more often than the screen is large', (output, step, times) => {
  const { core, write } = emulator();
  const steps = vi.spyOn(core.buffer, step);
  write(output);
  expect(steps).toHaveBeenCalledTimes(times);
});

test.each(['x', '界', `x${ACCENT.repeat(2000)}`])('repeat %# prints about one screenful', (character) => {
  const { core, write } = emulator();
  write(character);
  const print = vi.spyOn(core._inputHandler, 'print');
  write('\x1b[2147483647b');
  const [[, start, end]] = print.mock.calls;
  expect(end - start).toBeLessThan(SIZE.rows * SIZE.cols + MAX_CELL_LENGTH);
});

test('a cell keeps a regional flag, but no pile of accents', () => {
  const flag = '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}';
  const { write, contents } = emulator();
  write(`${flag}x${ACCENT.repeat(2000)}y`);
  expect(contents()).toBe(`${flag}x${ACCENT.repeat(MAX_CELL_LENGTH - 1)}y`);
});

test.each([']0;', ']8;;', 'P$q', '_', '^', 'X'])('only the start of a string ESC %s is kept', (start) => {
  const { terminal, write, contents } = emulator();
  const kept = vi.fn(() => false);
  for (const number of [0, 8]) terminal.parser.registerOscHandler(number, kept);
  terminal.parser.registerDcsHandler({ intermediates: '$', final: 'q' }, kept);
  write(`\x1b${start}`);
  for (let read = 0; read < 100; read++) write('a'.repeat(1000));
  write('\x1b\\after');
  expect(kept.mock.calls[0]?.[0].length ?? 0).toBeLessThanOrEqual(MAX_STRING_LENGTH);
  expect(contents()).toContain('after');
});

test('links leave nothing behind that each scroll would visit', () => {
  const { terminal, write } = emulator();
  write('\x1b]8;;file:///a\x07link\r\n'.repeat(100));
  expect(terminal.markers).toEqual([]);
});

test('a client is spared large counts and piles of accents too', () => {
  const output = `x${ACCENT.repeat(2000)}\x1b[2147483647b\x1b[9999S\x1b[100b\x1b[999C`;
  expect(withinLimits(output, SIZE)).toBe(
    `x${ACCENT.repeat(MAX_CELL_LENGTH)}\x1b[120b\x1b[6S\x1b[100b\x1b[999C`,
  );
});

test('the limits change no screen', () => {
  const counted = fc.tuple(fc.nat(150), fc.constantFrom(...'@ABCDLMPSTXZI'));
  const piece = fc.oneof(
    counted.map(([count, final]) => `\x1b[${count}${final}`),
    fc.nat(SIZE.rows * SIZE.cols).map((count) => `=\x1b[${count}b`),
    fc.constantFrom('some words', '\r\n', '界', `e${ACCENT}`, '\x1b[44m', '\x1b[m', '\x1b[2;4r', '\x1b[r'),
    fc.constantFrom(
      '\x1b[?1049h',
      '\x1b[?1049l',
      '\x1b]8;;file:///a\x07',
      '\x1b]8;;\x07',
      '\x1b]0;title\x07',
    ),
  );
  const property = fc.property(fc.array(piece, { minLength: 20, maxLength: 40 }), (pieces) => {
    const output = pieces.join('');
    const [plain, limited, client] = [false, true, false].map((isLimited) => emulator({ isLimited }));
    plain.write(output);
    limited.write(output);
    client.write(withinLimits(output, SIZE));
    expect([limited.contents(), client.contents()]).toEqual([plain.contents(), plain.contents()]);
  });
  fc.assert(property, { seed: 13, numRuns: 100 });
});
