import { existsSync, rmSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { loadMonitorSettings } from './last-good.ts';

const PROTECTING = '[safety]\nprotect = ["postgres"]';
const copyIn = ({ state }) => `${state}/last-good-settings.json`;

test('the copy stands in for a broken file, and is deleted only for the defaults', ({ scene }) => {
  scene.settings(PROTECTING);
  loadMonitorSettings();
  scene.settings('[safety');
  expect(loadMonitorSettings()).toMatchObject({
    isLastGood: true,
    settings: { safety: { protect: ['postgres'] } },
  });
  expect(existsSync(copyIn(scene))).toBe(true);

  scene.settings('# nothing');
  loadMonitorSettings();
  expect(existsSync(copyIn(scene))).toBe(false);
});

test('a deleted copy is made again, and another file’s is not used', ({ scene }) => {
  scene.settings(PROTECTING);
  loadMonitorSettings();
  rmSync(copyIn(scene));
  loadMonitorSettings();
  expect(existsSync(copyIn(scene))).toBe(true);

  vi.stubEnv('HONK_CONFIG', scene.home);
  expect(loadMonitorSettings().isLastGood).toBe(false);
});

test('with auto-kill on by a flag, a file that vanishes suspends it only if it protected something', ({
  scene,
}) => {
  const flags = { auto_kill_threshold: 10 };
  expect(loadMonitorSettings(flags).problem).toBeNull();
  scene.settings(PROTECTING);
  expect(loadMonitorSettings(flags).problem).toBeNull();
  rmSync(scene.config);
  expect(loadMonitorSettings(flags).problem).toContain('safety.protect');
});
