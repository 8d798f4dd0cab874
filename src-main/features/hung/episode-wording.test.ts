import { expect, test } from 'vitest';
import { describeEnding, describeHang, describeUnseenHang } from './episode-wording.ts';

test.each([
  [200, 'Notes hung for less than a second', 'Notes hung for an unknown time'],
  [4000, 'Notes hung for 4 seconds', 'Notes hung for at least 4 seconds'],
])('a hang of %i ms', (ms, seen, unseen) => {
  expect([describeHang('Notes', ms), describeUnseenHang('Notes', ms)]).toEqual([seen, unseen]);
});

test('an ending names what was done to this app during this hang, and by whom', () => {
  const app = { pid: 4000, start_id: 'a', since: 1000, ignoredBy: [] };
  const intent = (time, details) => ({
    ...app,
    event: 'intent',
    time: new Date(time).toISOString(),
    ...details,
  });
  const others = [
    intent(999, { route: 'dashboard', signal: 'SIGCONT' }),
    intent(2000, { route: 'dashboard', signal: 'SIGTERM', start_id: 'b' }),
  ];
  expect(describeEnding({ ...app, ignoredBy: ['*'] }, 'recovered', others)).toBe(
    'You had it ignored. It recovered with nothing done through Honk (PID 4000).',
  );
  const own = [
    intent(2000, { route: 'dashboard', signal: 'SIGTERM' }),
    intent(3000, { route: 'clean --pid', signal: 'SIGKILL' }),
  ];
  expect(describeEnding(app, 'exited', [...others, ...own])).toBe(
    'You, in the app, asked it to quit. You, from the command line, forced it to quit. It then exited (PID 4000).',
  );
});
