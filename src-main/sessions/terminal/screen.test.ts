import { expect, test } from 'vitest';
import { Screen } from './screen.ts';

function fed(reads) {
  const seen = { answers: '', forwarded: '' };
  const screen = new Screen({ rows: 24, cols: 80 }, (answer) => {
    seen.answers += answer;
  });
  for (const read of reads) {
    screen.feed(read, (text) => {
      seen.forwarded += text;
    });
  }
  return { ...seen, repaint: screen.repaint({ history: true }) };
}

test('queries are answered once and never passed on, however they are split', () => {
  const output = 'ab\x1b[6n\x1b]11;?\x1b\\\x1b[?u\x1b[1mc';
  for (const reads of [[output], [...output]]) {
    const { repaint, ...seen } = fed(reads);
    expect(seen).toEqual({ answers: '\x1b[1;3R\x1b[?0u', forwarded: 'ab\x1b[1mc' });
    expect(repaint).not.toContain('6n');
  }
});

test('a repaint restores the modes that the serializer omits, each on its own screen', () => {
  const { repaint } = fed([
    '\x1b[>1u\x1b[?1049h\x1b[>5u\x1b[>7u\x1b[<u\x1b[?25l\x1b[?1002;1006h\x1b[>4;2m\x1b[5 q\x1b[2;9r\x1b[4;6H',
  ]);
  const restored = repaint.slice(repaint.indexOf('\x1b[J')).replaceAll('\x1b[', ' ');
  expect(restored).toMatch(/>1u.*\?1049h.*\?1002h \?25l \?1006h >4;2m 5 q 2;9r 4;6H >5u$/);
});

test('history is kept to about 1 MiB', () => {
  const { repaint } = fed(Array.from({ length: 40_000 }, (_, line) => `${String(line).padEnd(78, '.')}\r\n`));
  expect(repaint.length / 2 ** 20).toBeCloseTo(1, 1);
  expect(repaint).toContain('39999.');
});

test('an absurd count is bounded, so that it cannot freeze the host', () => {
  expect(fed(['x\x1b[2147483647b\x1b[2147483647S']).forwarded).toBe('x\x1b[9999b\x1b[9999S');
});
