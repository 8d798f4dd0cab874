import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isLinux } from '../../e2e/support/scene.ts';
import { liveTest as test } from '../testing/live.ts';
import { loadProtectionElsewhere } from './load.ts';
import { adoptUsersPlaces, notePlacesOfCommand, notePlacesOfMonitor } from './users-places.ts';

/** As an agent or a desktop would start Honk: with a home, and these alone. */
function startWith({ home }, variables = {}) {
  const none = ['HONK_CONFIG', 'HONK_STATE_DIR', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME'];
  for (const name of none) vi.stubEnv(name, variables[name]);
  vi.stubEnv('HOME', home);
}

test('a Honk without the monitor’s variables still obeys what that protects', ({ scene }) => {
  scene.settings('[safety]\nprotect = ["postgres"]');
  startWith(scene, { HONK_CONFIG: scene.config });
  notePlacesOfMonitor();
  notePlacesOfMonitor();
  expect(loadProtectionElsewhere().protect).toEqual([]);

  startWith(scene);
  expect(loadProtectionElsewhere()).toEqual({ protect: ['postgres'], keep: [], problem: null });
  scene.settings('[safety');
  expect(loadProtectionElsewhere().problem).toContain(scene.config);
});

test.runIf(isLinux)('a command’s XDG folder is noted only if it has settings', ({ scene }) => {
  mkdirSync(`${scene.home}/xdg/honk`, { recursive: true });
  writeFileSync(`${scene.home}/xdg/honk/config.toml`, '[safety]\nprotect = ["vim"]');
  for (const folder of ['xdg', 'empty']) {
    startWith(scene, { XDG_CONFIG_HOME: `${scene.home}/${folder}` });
    notePlacesOfCommand();
  }
  startWith(scene);
  expect(loadProtectionElsewhere().protect).toEqual(['vim']);
});

test('variables are adopted from the same user’s processes, and otherwise from the monitor', ({ scene }) => {
  startWith(scene, { HONK_STATE_DIR: scene.state });
  notePlacesOfMonitor();
  startWith(scene);
  adoptUsersPlaces([{ HOME: '/another', HONK_CONFIG: '/another/config.toml' }]);
  expect([process.env.HONK_CONFIG, process.env.HONK_STATE_DIR]).toEqual([undefined, scene.state]);
  adoptUsersPlaces([{ HOME: scene.home, HONK_CONFIG: scene.config }]);
  expect(process.env.HONK_CONFIG).toBe(scene.config);
});
