import { expect, test } from 'vitest';
import { whyNoTrend } from './no-trend.ts';

const user = { pid: 1, owned_count: 0 };
const owners = Array.from({ length: 26 }, (_, index) => ({ pid: 100 + index, owned_count: 1 }));

test.for([
  ['own a terminal', user, 0],
  ['25 largest', owners[25], 1],
  ['second scan', owners[24], 1],
  ['no record', owners[24], 0],
])('a missing trend has its own reason: %s', ([reason, subject, samples]) => {
  expect(whyNoTrend(subject, [user, ...owners], samples)).toContain(reason);
  expect(whyNoTrend(subject, [user, ...owners], 2)).toBeNull();
});
