import { expect } from 'vitest';
import { isAlive, isSandboxed } from '../../../../e2e/support/scene.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { execute } from '../../../core/remedies/executor.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { readUsage } from '../findings/usage.ts';
import { end } from '../remedies/end.ts';
import { exceedsAutoKill, UnattendedCleaner } from './unattended.ts';

const PACE = { scan_interval_secs: 30, idle_after_secs: 600 };

/** A round is a scan at the given second, by default the next one. It returns the PIDs that were signalled. */
async function rounds(threshold) {
  const scanner = await createScanner();
  const cleaner = new UnattendedCleaner(scanner, 'auto-kill');
  let now = -1;
  const round = async (secs = now + 1) => {
    now = secs;
    const usage = await readUsage(scanner);
    cleaner.note(usage, PACE, now * 1000);
    const signalled = [];
    for await (const { attempts } of cleaner.clean(usage, (group) => exceedsAutoKill(group, threshold))) {
      signalled.push(...attempts.map(({ pid }) => pid));
    }
    return signalled;
  };
  return { scanner, cleaner, round };
}

test('it takes two good scans in a row, a second apart, and then goes by score', async ({ scene }) => {
  const [small, middle, large] = [
    await scene.abandoned('codex', { masters: 6 }),
    await scene.abandoned('claude', { masters: 7 }),
    await scene.abandoned('gemini', { masters: 20 }),
  ];
  const { cleaner, round } = await rounds(6);
  expect(await round(0)).toEqual([]);
  cleaner.note(null, PACE, 1000);
  expect([await round(2), await round(2.9)]).toEqual([[], []]);
  expect(await round(3)).toEqual([large.pid, middle.pid]);
  expect(await isAlive(small.pid)).toBe(true);
});

test('it stops when nothing was freed, and signals a survivor only once, even after a restart', async ({
  scene,
}) => {
  const stubborn = await scene.abandoned('gemini', { masters: 20, ignoreSigterm: true });
  const other = await scene.abandoned('claude', { masters: 6 });
  const { round } = await rounds(1);
  expect([await round(), await round(), await round(), await round()]).toEqual([
    [],
    [stubborn.pid],
    [other.pid],
    [],
  ]);

  const restarted = await rounds(1);
  expect([await restarted.round(), await restarted.round()]).toEqual([[], []]);
  // A second loop that had already chosen it is stopped by the executor.
  const targets = (await readUsage(restarted.scanner)).suspected_leaks;
  expect(targets).toMatchObject([{ pid: stubborn.pid, action: 'clean' }]);
  await execute(restarted.scanner, { remedy: end, request: { mode: 'unattended', targets }, route: 'watch' });
  expect(scene.audit().filter(({ pid }) => pid === stubborn.pid)).toHaveLength(2);
});

test.runIf(isSandboxed)('orphans count, and go, as a group', async ({ scene }) => {
  const host = await scene.holder('filer', { selfHoldingShells: 3 });
  host.kill('SIGKILL');
  await host.exited;
  scene.ageTerminals();
  const { round } = await rounds(2);
  expect([await round(), (await round()).toSorted()]).toEqual([[], host.children.toSorted()]);
});

test.for([{ pid: 999 }, { uid: 502 }])('it spares what plain clean would end: %j', (details) => {
  const machine = new Machine();
  const agent = machine.run('gemini', details);
  machine.leak(agent, 9);
  expect(
    ['clean', 'unattended'].map((mode) => machine.plan({ mode, targets: [agent] }).targets.length),
  ).toEqual([1, 0]);
});

test('after sleep it waits out a whole quiet period', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 20 });
  const { round } = await rounds(1);
  await round(0);
  for (let secs = 3600; secs < 4200; secs += 60) expect(await round(secs)).toEqual([]);
  expect(await round(4200)).toEqual([agent.pid]);
});
