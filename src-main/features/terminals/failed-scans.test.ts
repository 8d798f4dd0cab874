import { expect } from 'vitest';
import { Monitor } from '../../core/monitor/monitor.ts';
import { loadSettings } from '../../settings/load.ts';
import { createStateFolder } from '../../system/paths.ts';
import { liveTest as test } from '../../testing/live.ts';
import { Machine } from '../../testing/machine.ts';
import { FEATURES } from '../features.ts';

/** A real monitor of a made-up Mac, whose scans fail once `isDead` is set. */
function watch(scene, machine) {
  const mac = { isDead: false, used: 0, titles: [], withdrawn: [] };
  createStateFolder();
  const monitor = new Monitor(
    {
      scan: async () => {
        if (mac.isDead) throw new Error('lsof did not finish within 20 s.');
        return machine.scan(loadSettings().settings);
      },
      settings: loadSettings,
      countPtys: () => mac.used,
      readPool: async () => ({ used: mac.used, max: 511 }),
    },
    FEATURES,
  );
  monitor.on('alert', ({ title }) => mac.titles.push(title));
  monitor.on('withdraw', (key) => mac.withdrawn.push(key));
  scene.onClose(() => monitor.stop());
  return { mac, monitor };
}

const LEAK = 'gemini is holding 9 unused terminals';

function leakingMachine(details = {}) {
  const machine = new Machine();
  machine.leak(machine.run('gemini', details), 9);
  return machine;
}

test('while scans fail the pool still alerts, and a finding is neither withdrawn nor repeated', async ({
  scene,
}) => {
  const { mac, monitor } = watch(scene, leakingMachine());
  await monitor.rescan();
  Object.assign(mac, { isDead: true, used: 500 });
  await monitor.rescan();
  expect(mac.titles).toEqual([LEAK, 'Terminals have almost run out']);
  mac.isDead = false;
  await monitor.rescan();
  expect(mac.titles).toHaveLength(2);
  expect(mac.withdrawn).toEqual(['pool:warning', 'pool:critical']);
});

test('a process that stays unread raises one alert, and ends no episode', async ({ scene }) => {
  const machine = leakingMachine();
  const { mac, monitor } = watch(scene, machine);
  await monitor.rescan();
  const stalled = machine.run('rsync', { descriptors: null, hasStalled: true });
  for (let count = 0; count < 3; count++) await monitor.rescan();
  expect(monitor.snapshot.health).toBe('attention');
  expect(monitor.snapshot.usage.warnings).toEqual([expect.stringContaining('rsync')]);
  stalled.hasStalled = false;
  await monitor.rescan();
  expect(mac.titles).toEqual([LEAK, 'Honk cannot be sure what has leaked']);
  expect(mac.withdrawn).toEqual(['trouble:unread']);
});

test('auto-kill says when it spares a process only for its low PID', async ({ scene }) => {
  const { monitor } = watch(scene, leakingMachine({ pid: 612, uid: process.geteuid() }));
  const warningsAbove = async (threshold) => {
    scene.settings(`[pty]\nauto_kill_threshold = ${threshold}\n[safety]\nallow_root = true`);
    await monitor.rescan();
    return monitor.snapshot.usage.warnings;
  };
  expect(await warningsAbove(20)).toEqual([]);
  expect(await warningsAbove(5)).toEqual([
    expect.stringMatching(
      /^Honk ends abandoned agents by itself, but leaves gemini \(PID 612\) alone, since its PID is below 1000.*--pid 612/,
    ),
  ]);
});
