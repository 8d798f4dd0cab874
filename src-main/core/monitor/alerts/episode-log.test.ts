import { expect, vi } from 'vitest';
import { EVERYTHING } from '../../../contract/monitor/findings.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { FEATURES } from '../../../features/features.ts';
import { PoolHistory } from '../../../features/terminals/history/pool-history.ts';
import { loadMonitorSettings } from '../../../settings/last-good.ts';
import { createStateFolder } from '../../../system/paths.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { recentActivity } from '../history/activity.ts';
import { Monitor } from '../monitor.ts';

/** A real monitor of a made-up machine, on which one agent leaks as many PTYs as `see` is told. */
function watch(scene) {
  createStateFolder();
  let leaked = 0;
  const scan = async () => {
    const machine = new Machine();
    machine.leak(machine.run('gemini'), leaked);
    const { settings, problem } = loadMonitorSettings();
    return machine.scan(settings, { problem });
  };
  const monitor = new Monitor({ scan, settings: loadMonitorSettings, countPtys: () => leaked }, FEATURES);
  const announced = [];
  monitor.on('alert', ({ title }) => announced.push(title));
  scene.onClose(() => monitor.stop());
  return {
    monitor,
    announced,
    see(count) {
      leaked = count;
      return monitor.rescan();
    },
    titles: (kind) =>
      monitor.history
        .events(kind, 99)
        .map(({ title }) => title)
        .toReversed(),
  };
}

const LEAK = 'gemini is holding 9 unused terminals';
const OVER = expect.stringMatching(/^gemini \(PID \d+\) is no longer a suspected leak$/);

test('a leak, a full pool and a broken file each get one row for their end', async ({ scene }) => {
  const { see, titles } = watch(scene);
  await see(511);
  scene.settings('[pty');
  await see(511);
  expect(titles('end')).toEqual([]);
  scene.settings('');
  await see(0);
  await see(0);
  expect(titles('end').toSorted()).toEqual([
    'New terminals can open again',
    'The settings file is no longer broken',
    OVER,
  ]);
});

test('a row keeps the severity of its alert, and its end is no problem', async ({ scene }) => {
  const { monitor, see } = watch(scene);
  await see(511);
  await see(0);
  const severitiesOf = (kind) => new Set(monitor.history.events(kind, 99).map(({ severity }) => severity));
  expect(severitiesOf('alert')).toContain('critical');
  expect([...severitiesOf('end')]).toEqual(['info']);
});

test('a pause holds back the alert of a leak that comes and goes, and not its history', async ({ scene }) => {
  const { monitor, announced, see } = watch(scene);
  await monitor.snooze([EVERYTHING], true, 'app');
  await see(9);
  await see(0);
  await monitor.snooze([EVERYTHING], false, 'app');
  expect(announced).toEqual([]);
  expect(
    recentActivity(monitor.history)
      .filter(({ kind }) => kind !== 'pause')
      .toSorted((a, b) => a.kind.localeCompare(b.kind)),
  ).toMatchObject([
    { title: LEAK, body: expect.stringContaining('A pause held this alert back') },
    { title: OVER },
  ]);
});

test('a leak that outlasts a pause is announced then, and has one row', async ({ scene }) => {
  const { monitor, announced, see, titles } = watch(scene);
  await monitor.snooze([EVERYTHING], true, 'app');
  await see(9);
  await monitor.snooze([EVERYTHING], false, 'app');
  expect([announced, titles('alert')]).toEqual([[LEAK], [LEAK]]);
});

test('the next monitor records the end of what the last one saw begin', async ({ scene }) => {
  const first = watch(scene);
  await first.see(9);
  await first.monitor.stop();
  const { see, titles } = watch(scene);
  await see(0);
  expect([titles('alert'), titles('end')]).toEqual([[LEAK], [OVER]]);
});

test('a monitor whose clock is 40 days ahead erases nothing', async ({ scene }) => {
  const first = watch(scene);
  await first.see(9);
  await first.monitor.stop();
  const now = Date.now();
  vi.setSystemTime(now + 40 * DAY_MS);
  scene.onClose(() => vi.useRealTimers());
  const { monitor, see, titles } = watch(scene);
  await see(0);
  expect([new PoolHistory(monitor.history).sample('fullest', 0, now).leaked, titles('alert')]).toEqual([
    9,
    [LEAK],
  ]);
});
