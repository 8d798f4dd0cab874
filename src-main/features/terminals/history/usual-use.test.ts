import { expect } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../../contract/units.ts';
import { Connection } from '../../../core/monitor/history/database.ts';
import { Episodes } from '../../../testing/episodes.ts';
import { openHistory } from '../../../testing/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { unusualConditions } from '../alerts/conditions.ts';
import { TABLES } from './tables.ts';

const NOON = new Date(2026, 5, 20, 12).getTime();
const open = (scene) => openHistory(`${scene.home}/history.db`);

function usageOf({ panes = 0, chats = 0, leaked = 0 }) {
  const machine = new Machine();
  const [tmux, gemini] = [machine.run('tmux'), machine.run('gemini')];
  for (let count = 0; count < panes; count++) machine.session(tmux);
  for (let count = 0; count < chats; count++) machine.session(gemini, 'make');
  machine.leak(gemini, leaked);
  return machine.usage();
}

test('the usual peak is the median of the days before today, without the times of a finding', ({ scene }) => {
  const history = open(scene);
  for (const [daysAgo, panes] of [
    [5, 28],
    [4, 150],
    [3, 30],
    [2, 31],
    [1, 3],
    [0, 190],
  ]) {
    const noon = NOON - daysAgo * DAY_MS;
    history.record(noon - 2 * HOUR_MS, usageOf({ panes: 1, chats: 2 }));
    history.record(noon - HOUR_MS, usageOf({ panes, chats: 2, leaked: 300 }));
  }
  const peaks = ['tmux', 'gemini', 'sshd'].map((name) => history.usual.peakOf(name, NOON));
  expect(peaks).toEqual([30, 2, undefined]);
});

test('it needs three whole days, and three days of that program', ({ scene }) => {
  const history = open(scene);
  history.record(NOON - 3 * DAY_MS, usageOf({ panes: 5 }));
  for (const daysAgo of [2, 1]) history.record(NOON - daysAgo * DAY_MS, usageOf({ panes: 5, chats: 1 }));
  expect(history.usual.peakOf('tmux', NOON - 2 * HOUR_MS)).toBeUndefined();
  expect(['tmux', 'gemini'].map((name) => history.usual.peakOf(name, NOON))).toEqual([5, undefined]);
});

test('it learns from samples from before spans were recorded, but not from a process that raised an alert', ({
  scene,
}) => {
  const db = new Connection(`${scene.home}/history.db`, TABLES);
  const addOwner = (time, pid, name, ptys) =>
    db.run("INSERT INTO owner_samples VALUES (?, ?, 'start', ?, ?, 0, 0)", time, pid, name, ptys);
  for (const time of [4, 3, 2, 1].map((daysAgo) => NOON - daysAgo * DAY_MS)) {
    db.run('INSERT INTO pool_samples VALUES (?, 32, 0, 0, 300, 0)', time);
    addOwner(time, 10, 'tmux', 20);
    addOwner(time, 11, 'tmux', 10);
    addOwner(time, 12, 'gemini', 300);
  }
  const history = open(scene);
  history.stored.addEvent({
    time: NOON - 4 * DAY_MS + 5,
    kind: 'alert',
    title: 'gemini is holding 300 unused terminals',
    body: '',
  });
  expect(['tmux', 'gemini'].map((name) => history.usual.peakOf(name, NOON))).toEqual([30, undefined]);
});

test('more than twice the usual, and at least 20 more, is announced once', () => {
  const titlesFor = (usual, counts, findings = []) => {
    const episodes = new Episodes();
    return counts.map((count) => {
      const usage = {
        programs: [{ name: 'tmux', pty_count: count, usual_peak: usual }],
        suspected_leaks: findings,
      };
      return episodes
        .update(unusualConditions(usage))
        .map(({ title }) => title)
        .join();
    });
  };
  const at = (count, usual) => `tmux has ${count} terminals; it usually has ${usual}`;
  expect(titlesFor(30, [60, 61, 190, 59, 61, 30, 70])).toEqual(['', at(61, 30), '', '', '', '', at(70, 30)]);
  expect(titlesFor(3, [22, 23])).toEqual(['', at(23, 3)]);
  expect(titlesFor(undefined, [500])).toEqual(['']);
  expect(titlesFor(3, [500], [{ name: 'tmux' }])).toEqual(['']);
});
