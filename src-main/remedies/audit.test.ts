import { appendFileSync, copyFileSync, mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { recentActivity } from '../monitor/history/activity.ts';
import { liveTest as test } from '../testing/live.ts';
import { appendAudit, readRecentAudit, readSignalled } from './audit.ts';

test('half a line from a full disk does not swallow the next entry', ({ scene }) => {
  const entry = (pid) => ({
    event: 'intent',
    route: 'clean',
    pid,
    start_id: '',
    name: '',
    command: '',
    pty_count: 0,
    reason: '',
    signal: 'SIGTERM',
  });
  appendAudit([entry(1)]);
  appendFileSync(`${scene.state}/watchdog-pty.log`, '{"version":1,"ti');
  appendAudit([entry(2)]);
  expect(readRecentAudit().map(({ pid }) => pid)).toEqual([1, 2]);
});

test('a trail from the first release is still read, and still prevents a second signal', async ({
  scene,
}) => {
  mkdirSync(scene.state);
  copyFileSync('e2e/fixtures/first-release/watchdog-pty.log', `${scene.state}/watchdog-pty.log`);
  const [intent] = readRecentAudit();
  expect(readRecentAudit()).toEqual(scene.audit());
  expect([...readSignalled()]).toContain(`${intent.pid}:${intent.start_id}`);

  const scanner = { identify: async () => intent.start_id };
  expect(await recentActivity({ events: () => [] }, scanner)).toMatchObject([
    { title: `gemini (PID ${intent.pid}) is still running 3 s after SIGTERM` },
  ]);
});
