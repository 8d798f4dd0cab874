import { readdirSync } from 'node:fs';
import { HONK, isAlive, readJsonLines } from '../support/scene.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

test('cleans only until the total is low enough, and sums up on SIGINT', async ({ scene }) => {
  needsPrivatePool();
  const large = await scene.abandoned('gemini', { masters: 30 });
  const small = await scene.abandoned('claude', { masters: 10 });
  const watch = scene.spawn(process.execPath, [
    HONK,
    ...'watchdog pty watch --json --interval 1 --max-ptys 20 --events-jsonl log/events'.split(' '),
  ]);
  const events = [];
  while (events.at(-1)?.total_ptys !== 10) events.push(JSON.parse(await watch.nextLine()));
  watch.kill('SIGINT');
  expect(await watch.exited).toEqual([0, null]);

  // A third scan is needed when the second comes a little less than a second after the first.
  expect(events.map(({ event }) => event).join(' ')).toMatch(
    /^(scan threshold_exceeded ){2,3}cleanup_started cleanup_completed scan$/,
  );
  expect(events.at(-2)).toMatchObject({ killed_count: 1, freed_ptys: 30, killed: [{ pid: large.pid }] });
  expect(await isAlive(small.pid)).toBe(true);
  const recorded = readJsonLines(`${scene.home}/log/events`);
  expect(recorded.slice(0, events.length)).toEqual(events);
  expect(recorded.at(-1)).toMatchObject({ event: 'summary', cleanups_triggered: 1, processes_killed: 1 });
  expect(readdirSync(scene.state)).toEqual(['watchdog-pty.log']);
});

test('prints for people, and stops on SIGTERM or when its reader leaves', async ({ scene }) => {
  const [terminated, abandoned] = [0, 1].map(() =>
    scene.spawn(process.execPath, [HONK, 'watchdog', 'pty', 'watch', '--interval', '1']),
  );
  await terminated.nextLine();
  expect(await terminated.nextLine()).toMatch(
    /^\[\d\d:\d\d:\d\d\] \d+ terminals? taken, by \d+ process(es)?$/,
  );
  terminated.kill('SIGTERM');
  abandoned.stdout.destroy();
  while (!(await terminated.nextLine()).includes('0 processes ended'));
  expect(await Promise.all([terminated.exited, abandoned.exited])).toEqual([
    [0, null],
    [0, null],
  ]);
});
