import { expect, test } from 'vitest';
import { describeAge, describeDuration } from './quantities.ts';

test.each([
  [-3, 'less than a second', 'just now'],
  [0.4, 'less than a second', 'just now'],
  [1, '1 second', '1 second ago'],
  [120, '2 minutes', '2 minutes ago'],
])('%d s is %s, and as an age %s', (seconds, duration, age) => {
  expect([describeDuration(seconds), describeAge(seconds)]).toEqual([duration, age]);
});
