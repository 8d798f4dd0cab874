import { expect, test, vi } from 'vitest';
import { logTo } from '../../../system/log.ts';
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

function screenAfter(...reads) {
  const screen = new Screen({ rows: 4, cols: 10 }, () => {});
  for (const read of reads) screen.feed(read);
  return screen;
}

test.each([
  ['\x07', 'bell'],
  ['\x1b]9;Approve?\x07', 'notification'],
  ['\x1b]9;4 tests failed\x1b\\\x07', 'notification'],
  ['\x1b]777;notify;Agent;Approve?\x07', 'notification'],
  ['\x1b]99;;Approve?\x1b\\', 'notification'],
  ['\x1b]99;i=1:d=1:p=body;p=close\x1b\\', 'notification'],
  ['\x1b]0;a title\x07', null],
  [`\x1b]52;c;${'A'.repeat(9000)}\x07`, null],
  ['\x1b]9;4;1;50\x07\x1b]9;9;/work\x07\x1b]9;12\x07', null],
  ['\x1b]777;precmd\x07', null],
  ['\x1b]99;i=1:p=?;\x1b\\\x1b]99;i=1:p=close;\x1b\\\x1b]99;d=0;part\x1b\\', null],
  ['\x1b]0;✦  Working… (shop)\x07\x1b]0;✋  Action Required (shop)\x07', 'notification'],
  ['\x1b]0;✦  Working… (shop)\x07\x1b]0;◇  Ready (shop)\x07\x07', 'finished'],
  ['\x1b]0;◇  Ready (shop)\x07\x1b]0;vim Action Required.md\x07', null],
])('alert %#, whole and a character at a time', (output, alert) => {
  expect(screenAfter().feed(output)).toBe(alert);
  const screen = screenAfter();
  const alerts = [...output].map((each) => screen.feed(each));
  expect(alerts.find((each) => each && each !== 'working') ?? null).toBe(alert);
});

test('a title that begins to spin says that a turn has begun, once', () => {
  const screen = screenAfter();
  const alerts = ['shop', '⠋ shop', '⠙ shop', 'shop', '◐ Claude Code'].map((title) =>
    screen.feed(`\x1b]0;${title}\x07`),
  );
  expect(alerts).toEqual([null, 'working', null, null, 'working']);
});

test.each([
  ['a blinking dot', (frame) => `\r${frame % 2 ? '●' : ' '} Allow?`, false],
  ['a change of colour or title', (frame) => `\r\x1b[3${frame % 8}mAllow?\x1b]0;${frame}\x07`, false],
  ['a timer', (frame) => `\r● ${frame}s`, true],
  ['a spinner', (frame) => `\r${'|/-\\'[frame % 4]}`, true],
  ['one line that scrolls by', () => 'y\r\n', true],
])('whether a screen moves on: %s', (_, draw, movesOn) => {
  const screen = screenAfter();
  const looks = Array.from({ length: 20 }, (_, frame) => {
    screen.feed(draw(frame));
    return screen.hasChanged();
  });
  expect(new Set(looks.slice(8))).toEqual(new Set([movesOn]));
});

test.each([
  [
    'wrapped lines are joined',
    'one two 3 four  five\r\n123456789界!  \r\n',
    'one two 3 four  five\n123456789界!',
  ],
  ['history comes first', '1\r\n2\r\n\r\n4\r\n5\r\n6', '1\n2\n\n4\n5\n6'],
  ['on the alternate screen', 'before\r\n\x1b[?1049h\x1b[H\x1b[31mfull', 'before\nfull'],
  ['having left it', 'before\r\n\x1b[?1049h\x1b[Hfull\x1b[4Hend\x1b[?1049lbye', 'before\nfull\n\n\nend\nbye'],
  ['having left it twice', '\x1b[?1049hold\x1b[?1049l\x1b[?1049hnew\x1b[?25;1049l\x1b[?1049lbye', 'new\nbye'],
])('a capture: %s', (_, output, text) => {
  const captured = screenAfter(output).capture();
  expect(captured.text).toBe(text);
  expect(screenAfter(captured.ansi).capture().text).toBe(text);
});

test('a full screen that was left is forgotten once a person carries on', () => {
  const screen = screenAfter('\x1b[?1049heditor\x1b[?1049l$ ');
  screen.noteTyping();
  expect(screen.capture().text).toBe('$');
});

test('a fault of the emulator is logged, and the output after it is shown', () => {
  const log = vi.fn();
  logTo(log);
  // xterm looks for a line below the last when it erases up to the bottom right corner.
  const screen = screenAfter('\x1b[4;10H\x1b[1J', '\x1b[Hafter');
  expect(log.mock.calls).toEqual([[expect.stringContaining('missing from its screen')]]);
  expect(screen.capture().text).toBe('after');
});
