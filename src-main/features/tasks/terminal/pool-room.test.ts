import { fstatSync, openSync } from 'node:fs';
import { expect, test } from 'vitest';
import { whyNoPty } from './pool-room.ts';

test.each([
  [0, expect.stringMatching(/^every terminal that this computer allows is in use/)],
  [1, expect.stringMatching(/^only 1 more terminal can be opened, and starting a task takes 2/)],
  [2, null],
])('a Mac with %i free PTYs is asked for two, and gets them back', (free, reason) => {
  const given = [];
  const open = () => {
    if (given.length === free) throw Object.assign(new Error('device not configured'), { code: 'ENXIO' });
    given.push(openSync('/dev/null', 'r'));
    return given.at(-1);
  };
  expect(whyNoPty(2, open)?.message ?? null).toEqual(reason);
  expect(given).toHaveLength(free);
  for (const fd of given) expect(() => fstatSync(fd)).toThrow('EBADF');
});
