import { expect, onTestFinished, test } from 'vitest';
import { verdictOn } from '../features/terminals/findings/judge.ts';
import { FRUGAL_V8 } from '../surfaces/daemon/by-hand.ts';
import { Machine } from '../testing/machine.ts';
import { setTitle } from './detached.ts';

test('the title is set on Linux, and left alone on macOS', () => {
  const before = process.title;
  onTestFinished(() => setTitle(before, 'linux'));
  setTitle('honk-daemon', 'darwin');
  expect(process.title).toBe(before);
  setTitle('honk-daemon', 'linux');
  expect(process.title).toBe('honk-daemon');
});

const RUNTIMES = [
  ['/Applications/Honk.app/Contents/MacOS/Honk', '/Applications/Honk.app/Contents/Resources/app.asar'],
  ['/Applications/Honk 2.app/Contents/MacOS/Honk', '/Applications/Honk 2.app/Contents/Resources/app.asar'],
  ['/opt/homebrew/Cellar/node/24.1.0/bin/node', '/opt/homebrew/lib/node_modules/honk'],
  ['/Users/me/Library/Application Support/fnm/bin/node', '/Users/me/my code/clone'],
  ['/Users/me/clone/node_modules/electron/dist/Electron.app/Contents/MacOS/Electron', '/Users/me/clone'],
];

test.each(RUNTIMES)('without their titles, services run by %s are never ended', (executable, root) => {
  const machine = new Machine();
  const services = [
    [`${root}/dist/node/honk-sessions.js`, '/tmp/agency.sock'],
    [...FRUGAL_V8, `${root}/dist/node/honk-daemon.js`, '{}'],
    [...FRUGAL_V8, `${root}/dist/node/honk.js`, 'watchdog', 'pty', 'daemon', '--foreground'],
  ].map((args) => machine.run('', { executable, argv: [executable, ...args] }));
  const assessment = machine.assess();
  const verdict = (service) => verdictOn(assessment, service);
  expect(services.map(verdict)).toEqual(
    services.map(() => ({ action: 'never', why: 'it is part of Honk', isSuspended: false })),
  );
});
