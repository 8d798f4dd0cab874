import { expect } from 'vitest';
import { isAlive } from '../../../../e2e/support/scene.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { beforeScan, liveTest as test } from '../../../testing/live.ts';
import { WatchLoop } from './watch-loop.ts';

async function watchUntil(scanner, maxPtys, isOver) {
  const events = [];
  let watch;
  await new Promise((resolve) => {
    watch = new WatchLoop(scanner, { interval: 1, maxPtys }, (event) => {
      events.push(event);
      if (isOver(events.map((each) => each.event))) resolve();
    });
    void watch.loop.start();
  });
  await watch.stop();
  return events;
}

test('it ends the largest leaker, and spares the next once the total is low enough', async ({ scene }) => {
  const scanner = await createScanner();
  const usual = (await scanner.scan()).observation.ptys.length;
  const large = await scene.abandoned('gemini', { masters: 40 });
  const small = await scene.abandoned('claude', { masters: 6 });
  const events = await watchUntil(scanner, usual + 25, (names) => names.includes('cleanup_completed'));
  expect(events.find(({ event }) => event === 'cleanup_completed')).toMatchObject({
    killed: [{ pid: large.pid }],
    freed_ptys: 40,
  });
  expect(events.at(-1)).toMatchObject({ event: 'summary', cleanups_triggered: 1, processes_killed: 1 });
  expect(await isAlive(small.pid)).toBe(true);
});

test('it goes on after a failed scan, warns once of broken settings, and then ends nothing', async ({
  scene,
}) => {
  const agent = await scene.abandoned('gemini', { masters: 9 });
  scene.settings('[pty');
  const scanner = beforeScan(await createScanner(), 1, () => Promise.reject(new Error('no descriptors')));
  const events = await watchUntil(scanner, 0, (names) => names.filter((name) => name === 'scan').length >= 3);
  expect(events[0]).toEqual({ event: 'scan_failed', message: 'no descriptors' });
  expect(events.filter(({ event }) => event === 'warning')).toHaveLength(1);
  expect(events.at(-1)).toMatchObject({ cleanups_triggered: 0 });
  expect(await isAlive(agent.pid)).toBe(true);
});
