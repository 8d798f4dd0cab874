import { expect } from 'vitest';
import { isAlive, isSandboxed } from '../../e2e/support/scene.ts';
import { createScanner } from '../leaks/scanner.ts';
import { liveTest as test } from '../testing/live.ts';
import { Machine } from '../testing/machine.ts';
import { exceedsAutoKill, UnattendedCleaner } from './unattended.ts';
import { describeUsage } from './usage.ts';

const PACE = { scan_interval_secs: 30, idle_after_secs: 600 };

async function rounds(threshold) {
  const scanner = await createScanner();
  const cleaner = new UnattendedCleaner(scanner, 'auto-kill');
  const round = async (now) => {
    const usage = describeUsage(await scanner.scan());
    cleaner.note(usage, PACE, now);
    const signalled = [];
    for await (const { attempts } of cleaner.clean(usage, (group) => exceedsAutoKill(group, threshold))) {
      signalled.push(...attempts.map(({ pid }) => pid));
    }
    return signalled;
  };
  return { cleaner, round };
}

test('it takes two good scans in a row, and then goes by score', async ({ scene }) => {
  const [small, middle, large] = [
    await scene.holder('codex', { masters: 6 }),
    await scene.holder('claude', { masters: 7 }),
    await scene.holder('gemini', { masters: 20 }),
  ];
  const { cleaner, round } = await rounds(6);
  expect(await round()).toEqual([]);
  cleaner.note(null, PACE);
  expect(await round()).toEqual([]);
  expect(await round()).toEqual([large.pid, middle.pid]);
  expect(await isAlive(small.pid)).toBe(true);
});

test('it stops when nothing was freed, and signals a survivor only once', async ({ scene }) => {
  const stubborn = await scene.holder('gemini', { masters: 20, ignoreSigterm: true });
  const other = await scene.holder('claude', { masters: 6 });
  const { round } = await rounds(1);
  expect([await round(), await round(), await round(), await round()]).toEqual([
    [],
    [stubborn.pid],
    [other.pid],
    [],
  ]);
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
  const agent = await scene.holder('gemini', { masters: 20 });
  const { round } = await rounds(1);
  await round(0);
  for (let secs = 3600; secs < 4200; secs += 60) expect(await round(secs * 1000)).toEqual([]);
  expect(await round(4200 * 1000)).toEqual([agent.pid]);
});
