import { expect, vi } from 'vitest';
import { DAY_MS, MINUTE_MS } from '../../contract/units.ts';
import { appendAudit } from '../../remedies/audit.ts';
import { liveTest as test } from '../../testing/live.ts';
import { recentActivity } from './activity.ts';
import { chartOf } from './chart.ts';

const NOON = new Date(2026, 0, 5, 12).getTime();
const GEMINI = {
  pid: 4000,
  start_id: 'a',
  name: 'gemini',
  command: 'gemini',
  pty_count: 6,
  reason: 'leaks',
  place: '~',
};

function record(time, details) {
  vi.setSystemTime(time);
  appendAudit(['intent', 'outcome'].map((event) => ({ ...GEMINI, event, ...details })));
}

test('a day of auto-release is one row, hides nothing else, and leaves the chart readable', async ({
  scene,
  onTestFinished,
}) => {
  onTestFinished(() => vi.useRealTimers());
  const routine = {
    route: 'auto-release',
    release: { route: 'debugger', takes: 6 },
    outcome: 'released',
    freed_ptys: 5,
    paused_ms: 80,
  };
  record(NOON - DAY_MS, { route: 'clean', pid: 3000, signal: 'SIGTERM', outcome: 'ended' });
  record(NOON - DAY_MS + MINUTE_MS, routine);
  for (let minute = 0; minute < 300; minute++) record(NOON + minute * MINUTE_MS, routine);
  record(NOON + 301 * MINUTE_MS, {
    ...routine,
    outcome: 'failed',
    summary: 'was not released',
    freed_ptys: 0,
  });
  expect(scene.audit()).toHaveLength(606);

  expect((await recentActivity({ events: () => [] }, {})).map(({ title }) => title)).toEqual([
    'gemini (PID 4000) was not released',
    'Auto-release freed 1500 PTYs of gemini',
    'Auto-release freed 5 PTYs of gemini',
    'gemini (PID 3000) has ended',
  ]);
  const { marks } = chartOf({ samples: () => [{ time: NOON - DAY_MS }] }, 2 * DAY_MS);
  expect(marks.length).toBeLessThan(20);
  expect([marks[0].label, marks.at(-1).label]).toEqual(['gemini ended', 'gemini released']);
});
