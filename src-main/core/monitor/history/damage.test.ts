import { closeSync, existsSync, openSync, readdirSync, rmSync, truncateSync, writeSync } from 'node:fs';
import { expect } from 'vitest';
import { openHistory } from '../../../testing/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';

const usage = new Machine().usage();
const times = (history) => history.samples(0, 9, 1).map(({ time }) => time);

function overwrite(file, offset, bytes) {
  const fd = openSync(file, 'r+');
  writeSync(fd, bytes, 0, bytes.length, offset);
  closeSync(fd);
}

/** Every field of SQLite's header of 100 bytes, as an offset and a length. */
const FIELDS = [
  [0, 100],
  [0, 16],
  [16, 2],
  ...[18, 19, 20, 21, 22, 23].map((offset) => [offset, 1]),
  ...[24, 28, 32, 36, 40, 44, 48, 52, 56, 60, 64, 68, 92, 96].map((offset) => [offset, 4]),
];

test.for(['open', 'closed'])(
  'whatever is damaged in the header while it is %s, samples are kept again',
  (state, { scene }) => {
    for (const [offset, length] of FIELDS) {
      for (const fill of [0x00, 0x7f]) {
        const file = `${scene.home}/${offset}-${length}-${fill}.db`;
        let history = openHistory(file);
        history.record(1, usage);
        if (state === 'closed') history.close();
        overwrite(file, offset, Buffer.alloc(length, fill));
        if (state === 'closed') history = openHistory(file);
        history.record(2, usage);
        history.record(3, usage);

        // By another connection, as `history` and the next monitor would.
        const reader = openHistory(file, { mayRepair: false });
        expect([file, times(reader).at(-1), reader.stored.warnings]).toEqual([file, 3, []]);
        reader.close();
        history.close();
      }
    }
  },
);

test.for([
  ['deleted', (file) => rmSync(file)],
  ['deleted with its folder', (_file, folder) => rmSync(folder, { recursive: true })],
  ['emptied', (file) => truncateSync(file)],
])('a file that is %s under the monitor is made again', ([, lose], { scene }) => {
  const file = `${scene.state}/history.db`;
  const history = openHistory(file);
  history.record(1, usage);
  lose(file, scene.state);
  history.record(2, usage);
  expect(history.stored.events('alert', 9)).toMatchObject([{ time: 2, title: 'The history starts afresh' }]);
  expect(history.stored.coverage.within(0, 9)).toEqual([{ start: 2, end: 2 }]);
  expect([times(openHistory(file)), history.stored.warnings, readdirSync(scene.state)]).toEqual([
    [2],
    [],
    ['history.db'],
  ]);
});

test('a reader neither creates a file nor sets one aside', ({ scene }) => {
  const file = `${scene.home}/history.db`;
  const reader = openHistory(file, { mayRepair: false });
  expect([times(reader), existsSync(file)]).toEqual([[], false]);
  openHistory(file).record(1, usage);
  overwrite(file, 0, Buffer.alloc(100, 0x7f));
  expect([times(reader), reader.stored.warnings]).toEqual([[], [expect.stringContaining('unavailable')]]);
  expect(readdirSync(scene.home).filter((name) => name.includes('damaged'))).toEqual([]);
});
