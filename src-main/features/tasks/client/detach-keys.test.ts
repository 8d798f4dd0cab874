import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DetachFilter, parseDetachKeys } from './detach-keys.ts';

function filtered(reads, setting = 'ctrl-q') {
  const filter = new DetachFilter(parseDetachKeys(setting));
  let forwarded = '';
  for (const read of reads) {
    const { forward, detach } = filter.push(Buffer.from(read, 'latin1'));
    forwarded += forward.toString('latin1');
    if (detach) return { forwarded, detach };
  }
  return { forwarded: forwarded + filter.flush().toString('latin1'), detach: false };
}
const everySplit = (text) => [[...text], ...[...text].map((_, cut) => [text.slice(0, cut), text.slice(cut)])];

test.each([
  '\x11',
  '\x1b[113;5u',
  '\x1b[27;5;113~',
  '\x1b[113;69u',
  '\x1b[113;197:1u',
  '\x1b[27;133;81~',
  '\x1b[1081::113;5u',
])('%j detaches, wherever the reads split it', (key) => {
  for (const reads of everySplit(`ab${key}cd`)) {
    expect(filtered(reads)).toEqual({ forwarded: 'ab', detach: true });
  }
});

test.each([
  '\x03q',
  '\x1b[113u',
  '\x1b[113;7u',
  '\x1b[49;5u',
  '\x1b[113;5:3u',
  '\x1b[17;5~',
  '\x1b[200~\x11\x1b[113;5u\x1b[201~',
  '\xc3\xa9\x1b',
])('%j is passed on', (text) => {
  for (const reads of everySplit(text)) expect(filtered(reads)).toEqual({ forwarded: text, detach: false });
});

test('a sequence survives key releases, and a broken one is passed on', () => {
  const keys = 'CTRL-P, junk, ctrl-q';
  expect(filtered(['\x1b[112;5u\x1b[112;5:3u\x1b[57442;5u\x11'], keys)).toEqual({
    forwarded: '',
    detach: true,
  });
  expect(filtered(['\x10x\x11\x10\x10\x11'], keys)).toEqual({ forwarded: '\x10x\x11\x10', detach: true });
  expect(parseDetachKeys('junk')).toEqual([0x11]);
});

test('any input gives the same result however it is split, and no byte is lost', () => {
  const piece = fc.oneof(
    fc.constantFrom('\x1b', '[', '113', ';5', ':3', 'u', '~', '27', '\x10', '\x11', '\x1b[200~', '\x1b[201~'),
    fc.string({ unit: 'binary-ascii', maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (reads) => {
      const input = reads.join('');
      const result = filtered(reads, 'ctrl-p,ctrl-q');
      expect(result).toEqual(filtered([input], 'ctrl-p,ctrl-q'));
      expect(result.forwarded).toBe(result.detach ? input.slice(0, result.forwarded.length) : input);
    }),
    { seed: 17, numRuns: 3000 },
  );
});
