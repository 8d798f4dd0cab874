import { afterEach, expect, vi } from 'vitest';
import { DAY_MS, MINUTE_MS } from '../../../contract/units.ts';
import { TERMINAL_EVENTS } from '../../../features/terminals/alerts/events.ts';
import { chartOf } from '../../../features/terminals/history/chart.ts';
import { end } from '../../../features/terminals/remedies/end.ts';
import { stateFile } from '../../../system/paths.ts';
import { openHistory } from '../../../testing/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { createScanner } from '../../processes/scanner.ts';
import { appendAudit } from '../../remedies/audit.ts';
import { execute } from '../../remedies/executor.ts';
import { recentActivity } from './activity.ts';
import { History } from './history.ts';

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

const NO_ALERTS = { events: () => [] };

afterEach(() => vi.useRealTimers());

function record(time, details) {
  vi.setSystemTime(time);
  appendAudit(['intent', 'outcome'].map((event) => ({ ...GEMINI, event, ...details })));
}

test('a day of auto-release is one row, hides nothing else, and leaves the chart readable', async ({
  scene,
}) => {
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

  expect(recentActivity({ events: () => [] }).map(({ title }) => title)).toEqual([
    'gemini (PID 4000) was not released',
    'Freed 1500 terminals from gemini',
    'Freed 5 terminals from gemini',
    'Ended gemini (PID 3000)',
  ]);
  const history = openHistory(`${scene.home}/history.db`);
  history.record(NOON - DAY_MS, new Machine().usage());
  const { marks } = chartOf(history, 2 * DAY_MS);
  expect(marks.length).toBeLessThan(20);
  expect([marks[0].label, marks.at(-1).label]).toEqual(['gemini ended', 'gemini had terminals freed']);
});

function write(time, ...entries) {
  vi.setSystemTime(time);
  appendAudit(entries.map((entry) => ({ ...GEMINI, route: 'dashboard', ...entry })));
}

test('an auto-kill of several processes is one row, with its alert', async ({ scene }) => {
  const agents = [await scene.holder('gemini', { masters: 6 }), await scene.holder('gemini', { masters: 6 })];
  const scanner = await createScanner();
  const targets = [];
  for (const { pid } of agents) targets.push({ pid, start_id: await scanner.identify(pid) });
  const request = { remedy: 'end', mode: 'named', targets };
  const { result } = await execute(scanner, { remedy: end, request, route: 'auto-kill' });

  const history = new History(stateFile('history'), { mayRepair: true });
  scene.onClose(() => history.close());
  history.addEvent({
    time: 1,
    kind: 'alert',
    title: 'Auto-kill: of long ago',
    body: 'gemini (PID 7; ~) got',
  });
  const { title, body, pid } = TERMINAL_EVENTS['auto-kill'](result);
  const row = { time: Date.now(), kind: 'alert', title, body };
  history.addEvent({ ...row, title: 'Whatever its words' }, { event: 'auto-kill', pid });
  // As it was stored before a row had a subject.
  history.store.write((db) =>
    db.run(
      'INSERT INTO events VALUES (NULL, ?, ?, ?, ?)',
      ...Object.values({ ...row, title: 'Auto-kill: Ended 2 processes' }),
    ),
  );
  expect(recentActivity(history, { since: 0, limit: Infinity })).toMatchObject([
    {
      title: 'Ended 2 processes',
      actor: 'honk',
      body: expect.stringMatching(/^That freed 12 terminals. Each of 2 gemini .* has ended/),
    },
    { title: 'Auto-kill: of long ago' },
  ]);
});

test('Clean all is one row that counts shared PTYs once, also after a late exit', async ({
  scene: _scene,
}) => {
  const released = { pid: 1, remedy: 'clean all', release: { route: 'debugger', takes: 6 } };
  const [ended, slow] = [2, 3].map((pid) => ({ pid, name: 'bash', remedy: 'clean all', signal: 'SIGHUP' }));
  const outcome = { event: 'outcome', freed_ptys: 6, freed_together: 7 };
  write(NOON, ...[released, ended, slow].map((each) => ({ ...each, event: 'intent' })));
  const rows = () => recentActivity(NO_ALERTS);
  expect(await rows()).toMatchObject([{ title: 'No outcome is recorded for 3 processes' }]);

  write(
    NOON + 3000,
    { ...released, ...outcome, outcome: 'released', summary: 'gave up 6 PTYs' },
    { ...ended, ...outcome, outcome: 'ended' },
    { ...slow, ...outcome, outcome: 'survived' },
  );
  expect(await rows()).toMatchObject([
    {
      title: 'Freed terminals from 1 process and ended 1 process; it did not work for 1 process',
      body: expect.stringContaining('That freed 7 terminals. bash (PID 3) was still there'),
    },
  ]);

  write(NOON + 9000, { ...slow, ...outcome, outcome: 'ended', freed_together: 8 });
  expect(await rows()).toMatchObject([
    {
      title: 'Freed terminals from 1 process and ended 2 processes',
      body: expect.stringContaining('That freed 8 terminals'),
    },
  ]);
});

test('the signal that the host sends for a restart has no row, and that for a stop has', async ({
  scene: _scene,
}) => {
  const restart = { remedy: 'restart', task: '1-fix' };
  const byHost = { route: 'agency', signal: 'SIGTERM' };
  write(NOON, { ...restart, event: 'intent' });
  write(NOON + 1, { ...byHost, event: 'intent' });
  write(NOON + 2, { ...byHost, event: 'outcome', outcome: 'ended' });
  write(NOON + 3, { ...restart, event: 'outcome', outcome: 'restarted', summary: 'was restarted' });
  record(NOON + 4, { ...byHost, pid: 4001, outcome: 'ended' });
  expect(recentActivity(NO_ALERTS).map(({ title }) => title)).toEqual([
    'Ended gemini (PID 4001)',
    'Restarted gemini (PID 4000)',
  ]);
});

test('`since` reads as far back as it says, and no further', async ({ scene: _scene }) => {
  const ending = { route: 'clean', signal: 'SIGTERM', outcome: 'ended' };
  record(NOON - DAY_MS, { ...ending, pid: 1 });
  record(NOON, { ...ending, pid: 2 });
  record(NOON + 1, { ...ending, pid: 3, command: 'x'.repeat(1_500_000) });
  const titles = async (reach) => recentActivity(NO_ALERTS, reach).map(({ title }) => title);
  expect(await titles()).toEqual(['Ended gemini (PID 3)']);
  expect(await titles({ since: NOON })).toEqual(['Ended gemini (PID 3)', 'Ended gemini (PID 2)']);
  expect(await titles({ since: 0, limit: 1 })).toEqual(['Ended gemini (PID 3)']);
});
