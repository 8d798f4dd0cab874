import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Screen } from './screen.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Each output is followed by a read, and by this long a pause. */
function followed(outputs, pauseMs) {
  const screen = new Screen({ rows: 5, cols: 20 }, () => {});
  const tail = screen.tail();
  const texts = outputs.map((output) => {
    screen.feed(output);
    const text = tail.read('steady');
    vi.advanceTimersByTime(pauseMs);
    return text + tail.read('steady');
  });
  return texts.join('') + tail.read('last');
}

test.for([0, 500, 2000])('lines that scroll come once and in order, with pauses of %i ms', (pauseMs) => {
  const some = ['same', 'same', '', 'w'.repeat(50), 'same', '', ''];
  const lines = [...some, ...some, ...some, 'end'];
  const outputs = lines.map((line) => `${line}\r\n`);
  expect(followed(outputs, pauseMs)).toBe(`${lines.join('\n')}\n`);
});

test('none is lost or repeated once the history is full', () => {
  const lines = Array.from({ length: 20_000 }, (_, number) => `${number}\n`);
  const outputs = Array.from({ length: 200 }, (_, batch) =>
    lines.slice(batch * 100, batch * 100 + 100).join(''),
  );
  expect(
    followed(
      outputs.map((output) => output.replaceAll('\n', '\r\n')),
      0,
    ),
  ).toBe(lines.join(''));
});

test('a line that grows at the cursor is continued', () => {
  expect(followed(['$ ', 'ls', '\r\nfile\r\n$ '], 2000)).toBe('$ ls\nfile\n$\n');
});

test('a full-screen program gives each line that stays, and none of its spinner', () => {
  const frame = (count) =>
    `\x1b[H\x1b[JTitle\r\n${count < 8 ? 'Reading' : 'Writing'}\r\nWorking ${count}\r\n`;
  const frames = Array.from({ length: 16 }, (_, count) => frame(count));
  const before = 'a\r\nb\r\nc\r\nd\r\ne\r\nf\r\n';
  expect(followed([`${before}\x1b[?1049h`, ...frames, '\x1b[?1049lbye\r\n'], 500)).toBe(
    'a\nb\nc\nd\ne\nf\nTitle\nReading\nWriting\nbye\n',
  );
});
