import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isLinux } from '../../../e2e/support/scene.ts';
import { liveTest as test } from '../../testing/live.ts';

/** Electron's part runs only inside the app, so a stand-in keeps macOS's setting. */
const macOs = vi.hoisted(() => ({ isAccepting: true, settings: {} }));
vi.mock('electron', () => ({
  app: {
    getLoginItemSettings: () => macOs.settings,
    setLoginItemSettings: (settings) => macOs.isAccepting && Object.assign(macOs.settings, settings),
  },
}));

/** The module reads the platform and the folder as it loads. */
async function loadFor(scene, platform, { isPackaged = true } = {}) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  process.defaultApp = !isPackaged;
  scene.onClose(() => {
    Object.defineProperty(process, 'platform', { value: real });
    delete process.defaultApp;
  });
  vi.stubEnv('XDG_CONFIG_HOME', scene.home);
  return import(/* @vite-ignore */ `./login-item.ts?${crypto.randomUUID()}`);
}

test.runIf(isLinux)('turning it off removes Honk’s entry, and no other', async ({ scene }) => {
  const { launchesAtLogin, setLaunchAtLogin, wasLaunchedAtLogin } = await loadFor(scene, 'linux');
  mkdirSync(`${scene.home}/autostart`);
  writeFileSync(`${scene.home}/autostart/other.desktop`, '');
  setLaunchAtLogin(true);
  expect(launchesAtLogin()).toBe(true);
  expect(wasLaunchedAtLogin()).toBe(false);

  setLaunchAtLogin(false);
  setLaunchAtLogin(false);
  expect(launchesAtLogin()).toBe(false);
  expect(existsSync(`${scene.home}/autostart/other.desktop`)).toBe(true);
});

test.runIf(isLinux)('from a checkout, the entry names the script', async ({ scene }) => {
  const { setLaunchAtLogin } = await loadFor(scene, 'linux', { isPackaged: false });
  setLaunchAtLogin(true);
  expect(readFileSync(`${scene.home}/autostart/honk.desktop`, 'utf8')).toMatch(/honk-app\.js" "--hidden"\n$/);
});

test('on macOS, a change that the system drops without a word is an error', async ({ scene }) => {
  const { launchesAtLogin, setLaunchAtLogin } = await loadFor(scene, 'darwin');
  setLaunchAtLogin(true);
  expect(launchesAtLogin()).toBe(true);
  macOs.isAccepting = false;
  expect(() => setLaunchAtLogin(false)).toThrow('did not accept');
});

test('on macOS, a checkout cannot launch at login', async ({ scene }) => {
  const { setLaunchAtLogin } = await loadFor(scene, 'darwin', { isPackaged: false });
  expect(() => setLaunchAtLogin(true)).toThrow('only the packaged app');
});
