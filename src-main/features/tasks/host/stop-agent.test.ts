import { existsSync, mkdirSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isAlive } from '../../../../e2e/support/scene.ts';
import { until } from '../../../../e2e/support/until.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Session } from '../terminal/session.ts';
import { stopAgent, stopOrKill } from './stop-agent.ts';

/** A real agent on a real PTY, which ignores these signals. */
async function startAgent(scene, ignored) {
  const script = `${ignored ? `trap '' ${ignored};` : ''} touch ready; exec sleep 600`;
  const env = { HOME: scene.home, PATH: process.env.PATH };
  const session = new Session({ command: ['sh', '-c', script], folder: scene.home, env }, 60);
  await scene.adopt(session.pid);
  await until(() => existsSync(`${scene.home}/ready`));
  return { name: '1-feat', session };
}

const trail = (scene) =>
  scene.audit().map(({ event, signal, outcome }) => [event, signal, outcome].join(' ').trim());

test('an agent that heeds the hangup gets no signal', async ({ scene }) => {
  const run = await startAgent(scene);
  await stopAgent(run, true);
  expect(run.session.status).toBe('stopped');
  expect(scene.audit()).toEqual([]);
});

test('a stop dismisses the client, whose last keys and resize then go nowhere', async ({ scene }) => {
  const run = await startAgent(scene, 'HUP');
  const { session } = run;
  const client = { client: 'a test', send() {}, end: vi.fn(), isStale: () => false };
  session.attach(client, { rows: 0, cols: 0 });
  session.detach({ ...client });
  session.conduct.noteHook('done');
  expect(session.typist).toBe(client);

  const stopping = stopAgent(run, false);
  expect(session.write(Buffer.from('late'))).toBe(true);
  expect(() => session.resize({ rows: 50, cols: 100 })).not.toThrow();
  await stopping;
  expect(client.end.mock.calls).toEqual([[{ reason: 'hung_up' }]]);
  expect(session.typist).toBeNull();
  // Its PID may be another's by now.
  expect(() => session.signal('no such signal')).not.toThrow();
});

test('one that ignores the hangup gets SIGTERM, even while it is stopped, and that is audited', async ({
  scene,
}) => {
  const run = await startAgent(scene, 'HUP');
  const stopping = stopAgent(run, false);
  // The hangup itself continues a process, so it is stopped only afterwards.
  run.session.signal('SIGSTOP');
  await stopping;
  expect(await isAlive(run.session.pid)).toBe(false);
  expect(trail(scene)).toEqual(['intent SIGTERM', 'outcome SIGTERM ended']);
});

test('one that ignores SIGTERM too lives on, until the stop is forced', async ({ scene }) => {
  const run = await startAgent(scene, 'HUP TERM');
  await expect(stopAgent(run, false)).rejects.toThrow();
  expect(await isAlive(run.session.pid)).toBe(true);
  expect(trail(scene)).toEqual(['intent SIGTERM', 'outcome SIGTERM survived']);

  await stopAgent(run, true);
  expect(await isAlive(run.session.pid)).toBe(false);
});

test('the last stop kills only after SIGTERM has had its time', async ({ scene }) => {
  await stopOrKill(await startAgent(scene, 'HUP TERM'));
  expect(trail(scene)).toEqual([
    'intent SIGTERM',
    'outcome SIGTERM survived',
    'intent SIGKILL',
    'outcome SIGKILL ended',
  ]);
});

test('no signal is sent that cannot be audited first', async ({ scene }) => {
  const run = await startAgent(scene, 'HUP');
  mkdirSync(`${scene.state}/watchdog-pty.log`, { recursive: true });
  await expect(stopOrKill(run)).rejects.toThrow();
  expect(await isAlive(run.session.pid)).toBe(true);
});

test('one that outlives SIGKILL, as on a dead disk, is not reported as stopped', async ({ scene }) => {
  const run = await startAgent(scene, 'HUP');
  vi.spyOn(run.session, 'exitsWithin').mockResolvedValue(false);
  await expect(stopAgent(run, true)).rejects.toThrow();
  expect(trail(scene)).toEqual(['intent SIGKILL', 'outcome SIGKILL survived']);
});

test('a client that has left is not told of the stop', async ({ scene }) => {
  const run = await startAgent(scene);
  const client = { client: 'a test', send() {}, end: vi.fn(), isStale: () => false };
  run.session.attach(client, { rows: 24, cols: 80 });
  run.session.detach(client);
  await stopAgent(run, false);
  expect(client.end).not.toHaveBeenCalled();
});
