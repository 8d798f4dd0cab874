import { writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { followDesktopIfService, refreshDesktop } from './desktop-session.ts';

// `npm run test:machine` has the real systemd. These lines are as that prints them.
const LISTING = String.raw`DISPLAY=:7
LD_PRELOAD=/not/wanted
XAUTHORITY=$'/home/o\'neil/my cookie'`;

test.for([
  ['follows the desktop', process.ppid, 0, [':7', "/home/o'neil/my cookie", undefined]],
  ['keeps what it has when systemd fails', process.ppid, 1, [':0', '/old', 'wayland-0']],
  ['is no service when it only inherited the mark', process.pid, 0, [':0', '/old', 'wayland-0']],
])('a daemon %s', async ([, manager, exitCode, expected], { scene }) => {
  const script = `#!/bin/sh\n/bin/cat <<'END'\n${LISTING}\nEND\nexit ${exitCode}\n`;
  writeFileSync(`${scene.home}/systemctl`, script, { mode: 0o755 });
  const old = { DISPLAY: ':0', XAUTHORITY: '/old', WAYLAND_DISPLAY: 'wayland-0' };
  const env = { ...old, DBUS_SESSION_BUS_ADDRESS: '', PATH: scene.home, MANAGERPID: String(manager) };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  scene.onClose(() => {
    vi.stubEnv('MANAGERPID', undefined);
    followDesktopIfService();
  });

  followDesktopIfService();
  await refreshDesktop();
  expect(Object.keys(old).map((name) => process.env[name])).toEqual(expected);
  expect(process.env.LD_PRELOAD).not.toBe('/not/wanted');
});
