import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appsSchema } from '../../../features/hung/sources/helper.ts';
import { parseHelperLine } from '../../../system/helper.ts';
import { parseLsof, parsePs, splitCommand } from './darwin-formats.ts';
import { parseListeners } from './darwin-listeners.ts';
import { parseEnvironmentAfter, parsePsDetails } from './darwin-ps-details.ts';
import { examinationSchema } from './helper-evidence.ts';
import { toSockets, toStreams } from './lsof-channels.ts';
import { classifyFiles, findSelfPipes, parseFileTables } from './lsof-files.ts';
import { parseCommandLine, parseMasterInfo, parseMountInfo, parseStat } from './procfs-formats.ts';

const RUNS = { seed: 999, numRuns: 1500 };
const STAT_FIELDS = 'S 7 42 42 34819 42 4194368 0 0 0 0 30 12 0 0 20 0 1 0 9000 0 0 0 0 0 0 0 0 0 0 1 0\n';
const PS_FIELDS = '  610     1   501     4084 ??       S      0.1 204800 Wed Jul  8 15:37:10 2026 ';
const noise = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.constantFrom('\n', ' ', ') ', '\0', '-', '0x', '9'.repeat(30), ''),
);

/** A real sample, with pieces cut out and noise put in. */
const damaged = (sample) =>
  fc
    .array(fc.tuple(fc.nat(sample.length), fc.nat(5), noise), { maxLength: 4 })
    .map((edits) =>
      edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sample),
    );
const hasNoNaN = (value) =>
  JSON.stringify(value, (_, each) => {
    expect(each).not.toBeNaN();
    return each instanceof Map ? [...each.values()] : each;
  });

test.each([
  ['stat', parseStat, `42 (bash) ${STAT_FIELDS}`],
  ['cmdline', (text) => parseCommandLine(text, '/bin/x'), '/bin/x a\0b\0\0'],
  ['mountinfo', parseMountInfo, '31 25 0:30 / /dev/p\\040ts rw shared:3 - devpts devpts rw,max=64\n'],
  ['fdinfo', parseMasterInfo, 'pos:\t0\nmnt_id:\t31\ntty-index:\t4\n'],
  ['lsof', parseLsof, 'p610\nfcwd\nn/work\nf4\nr0xf0000da\nn/dev/ptmx\nf0\nr0x10000000\nn/dev/ttys000\n'],
  [
    'lsof with types',
    (text) => [...parseFileTables(text).values()].map((table) => classifyFiles(table, findSelfPipes(table))),
    'p610\nf3\ntPIPE\nd0xa\nn->0xb\nf4\ntPIPE\nd0xb\nn->0xa\nf5\ntCHR\nr0xf0000da\nn/dev/ptmx\n',
  ],
  [
    'lsof with sockets',
    (text) =>
      [...parseFileTables(text).values()].map((table) => [toSockets(table), toStreams(table, new Map())]),
    'p610\nf0\ntPIPE\nd0xa\nn->0xb\nf4\ntIPv6\nPTCP\nn[::1]:3000->[::1]:50000\nTST=ESTABLISHED\nTQR=0\n',
  ],
  ['ps with details', parsePsDetails, '  610 16/3 SX   1:02.50 Wed Jul  8 15:37:10 2026     claude\n'],
  ['ps -E', (text) => parseEnvironmentAfter('claude', text), 'claude A=b TMUX=/tmp/a b,1,0 C=d'],
  ['a command from ps', (text) => splitCommand(text, (file) => file.length % 2 === 0), 'node /a b/c --d /e'],
])('damaged %s never throws or gives NaN', (_, parse, sample) => {
  fc.assert(
    fc.property(damaged(sample), (text) => void hasNoNaN(parse(text))),
    RUNS,
  );
});

test.each([
  ['ps', parsePs, `${PS_FIELDS}claude\n`, /^ps printed/],
  ['netstat', (text) => [...parseListeners(text)], 'tcp46  0  0  *.3000  *.*  LISTEN\n', /^netstat/],
  [
    'helper',
    (line) => parseHelperLine(line, 'apps', appsSchema),
    '{"v":1,"type":"apps","data":{"push_available":true,"apps":[{"pid":7,"start_secs":1,"name":"a","responding":true}]}}',
    /^the helper/,
  ],
  [
    'examine',
    (line) => parseHelperLine(line, 'examine', examinationSchema),
    '{"v":1,"type":"examine","data":{"variables":["TMUX"],"processes":[{"pid":7,"start_secs":1,"has_terminal":false,"traced":false,"cpu_secs":1.5,"files":[{"fd":3,"kind":"master","index":2}]}]}}',
    /^the helper/,
  ],
])('a damaged %s line is read, or refused in words', (_, parse, sample, refusal) => {
  fc.assert(
    fc.property(damaged(sample), (text) => {
      let parsed;
      try {
        parsed = parse(text);
      } catch (error) {
        return void expect(error.message).toMatch(refusal);
      }
      hasNoNaN(parsed);
    }),
    RUNS,
  );
});

test('no name or command can forge the fields beside it', () => {
  const hostile = fc.array(noise).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(hostile, (text) => {
      expect(parseStat(`42 (${text}) ${STAT_FIELDS}`)).toMatchObject({
        name: text,
        parentPid: 7,
        startTicks: 9000,
      });
      // ps spells out control characters itself.
      expect(parsePs(PS_FIELDS + text.replaceAll('\n', '\\012'))).toMatchObject([{ pid: 610, uid: 501 }]);
    }),
    RUNS,
  );
});

test('the variable after a telling one never becomes part of it', () => {
  const name = fc.stringMatching(/^[\w%/:.-]{1,12}$/);
  fc.assert(
    fc.property(name, fc.array(noise), (secretName, pieces) => {
      const printed = `claude TMUX=/tmp/a ${secretName}=hunter2${pieces.join('')}`;
      expect(JSON.stringify(parseEnvironmentAfter('claude', printed))).not.toContain('hunter2');
    }),
    RUNS,
  );
});
