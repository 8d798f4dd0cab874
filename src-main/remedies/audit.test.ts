import { appendFileSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { appendAudit, readRecentAudit } from './audit.ts';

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
