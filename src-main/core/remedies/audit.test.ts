import { appendFileSync, copyFileSync, mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../../testing/live.ts';
import { recentActivity } from '../monitor/history/activity.ts';
import { appendAudit, readRecentAudit, readSignalled } from './audit.ts';

test('half a line from a crash does not swallow the next entry', ({ scene }) => {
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
  const outlined = { command: 'gemini …', command_outline: 'gemini …' };
  expect(readRecentAudit()).toEqual(scene.audit().map((entry) => ({ ...entry, ...outlined })));
  expect([...readSignalled([intent])]).toContain(`${intent.pid}:${intent.start_id}`);

  expect(recentActivity({ events: () => [] })).toMatchObject([
    {
      title: `gemini (PID ${intent.pid}) was still there 3 s after it was asked to quit`,
      severity: 'warning',
    },
  ]);
});

test('a signal from long ago is found, in a trail of many blocks with characters across their edges', ({
  scene: _scene,
}) => {
  const entry = {
    event: 'intent',
    route: 'clean',
    start_id: 'a',
    name: 'é'.repeat(99),
    command: '',
    pty_count: 0,
    reason: '',
  };
  appendAudit([{ ...entry, pid: 7, signal: 'SIGTERM' }]);
  appendAudit(Array.from({ length: 3000 }, (_, index) => ({ ...entry, pid: 70 + index })));
  const asked = [7, 70].flatMap((pid) => ['a', 'b'].map((start) => ({ pid, start_id: start })));
  expect([...readSignalled(asked)]).toEqual(['7:a']);
  expect(readRecentAudit().filter(({ name }) => name === entry.name)).toHaveLength(3001);
});
