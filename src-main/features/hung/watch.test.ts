import { expect, test } from 'vitest';
import { describeHang, describeUnseenHang } from './watch.ts';

test.each([
  [200, 'Notes hung for less than a second', 'Notes hung for an unknown time'],
  [4000, 'Notes hung for 4 seconds', 'Notes hung for at least 4 seconds'],
])('a hang of %i ms', (ms, seen, unseen) => {
  expect([describeHang('Notes', ms), describeUnseenHang('Notes', ms)]).toEqual([seen, unseen]);
});
