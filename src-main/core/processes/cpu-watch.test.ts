import { expect, test } from 'vitest';
import { CpuWatch } from './cpu-watch.ts';

test.each([
  ['two looks must be a second apart', { 0: 7, 999: 7, 1000: 7 }, ['seen once', 'seen once', 'still']],
  [
    'work counts until it has rested a second',
    { 0: 7, 1000: 8, 1500: 8, 2000: 8 },
    ['seen once', 'moved', 'moved', 'still'],
  ],
  ['a missed look starts it afresh', { 0: 7, 1000: null, 2000: 7 }, ['seen once', undefined, 'seen once']],
])('%s', (_, cpuTimeAt, expected) => {
  const watch = new CpuWatch();
  const uses = Object.entries(cpuTimeAt).map(([now, cpuTime]) => {
    watch.beginScan();
    const use = watch.look(new Map(cpuTime === null ? [] : [['agent', cpuTime]]), Number(now)).get('agent');
    watch.look(new Map([['seen by another feature', 1]]), Number(now));
    return use;
  });
  expect(uses).toEqual(expected);
});
