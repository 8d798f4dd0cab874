import { expect, test } from 'vitest';
import { PingBook } from './sources/ping-book.ts';
import { Tracker } from './tracker.ts';

const app = (responding, start_id = 'a') => ({
  pid: 7,
  start_id,
  name: 'Notes',
  bundle_id: null,
  cause: null,
  responding,
});

/** Each step is [seconds, apps, exited]. */
function eventsOf(...steps) {
  const tracker = new Tracker(3);
  return steps.map(([secs, apps, exited = []]) =>
    tracker
      .update(apps, exited, secs * 1000)
      .map(({ event }) => event)
      .join(),
  );
}

test('an app that is hung at the start is reported, and a push and its poll count once', () => {
  expect(eventsOf([0, [app(false)]], [0.1, [app(false)]], [1, [app(true)]], [3, [app(true)]])).toEqual([
    'became_hung',
    '',
    'became_responsive',
    '',
  ]);
});

test('a reused PID is an exit and a new app', () => {
  expect(eventsOf([0, [app(false)]], [3, [app(false, 'b')], [app(false)]])).toEqual([
    'became_hung',
    'process_exited,became_hung',
  ]);
});

test('an unknown answer and an unavailable source change nothing', () => {
  expect(
    eventsOf([0, [app(null)]], [3, [app(false)]], [6, [app(null)]], [9, null], [12, [app(false)]]),
  ).toEqual(['', 'became_hung', '', '', '']);
});

test('an app that closes its window has not exited', () => {
  expect(eventsOf([0, [app(false)]], [3, []], [6, [], [app(true)]])).toEqual([
    'became_hung',
    'became_responsive',
    'process_exited',
  ]);
});

test('after sleep, only a hang that lasts is reported', () => {
  expect(eventsOf([0, [app(true)]], [9000, [app(false)]], [9003, [app(true)]])).toEqual(['', '', '']);
  expect(
    eventsOf([0, [app(true)]], [9000, [app(false)]], [9006, [app(false)]], [9012, [app(false)]]).at(-1),
  ).toBe('became_hung');
});

test('a ping has 5 s, and gets them again after sleep', () => {
  const book = new PingBook();
  book.pinged([{ id: 1, owner: 'a' }], 0);
  expect([book.responding('a', 4999), book.responding('a', 5000)]).toEqual([null, false]);
  book.restart(1000, 60_000);
  expect([book.responding('a', 64_000), book.responding('a', 65_000)]).toEqual([null, false]);
});

test('a window id that another process reuses starts clean', () => {
  const book = new PingBook();
  book.pinged([{ id: 1, owner: 'a' }], 0);
  book.pinged([{ id: 1, owner: 'b' }], 9000);
  expect(book.responding('b', 9000)).toBeNull();
});
