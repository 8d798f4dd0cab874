import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, vi } from 'vitest';
import { freePort } from '../../e2e/support/loopback.ts';
import { ROOT } from '../../e2e/support/scene.ts';
import { liveTest as test } from '../../src-main/testing/live.ts';
import { standIns } from '../testing/stand-ins.ts';
import { runInstaller } from './electron-runtime.ts';

/** Electron's real installer, with a mirror on loopback in the place of GitHub. */
function install(scene, port) {
  const folder = `${scene.home}/node_modules/electron`;
  mkdirSync(folder, { recursive: true });
  for (const file of ['install.js', 'package.json', 'checksums.json']) {
    cpSync(`${ROOT}/node_modules/electron/${file}`, `${folder}/${file}`);
  }
  symlinkSync(`${ROOT}/node_modules/@electron`, `${scene.home}/node_modules/@electron`);
  // npm's own setting comes before the variable.
  for (const name of ['npm_config_electron_mirror', 'ELECTRON_MIRROR']) {
    vi.stubEnv(name, `http://127.0.0.1:${port}/`);
  }
  vi.stubEnv('electron_config_cache', `${scene.home}/cache`);
  standIns(scene, {});
  return runInstaller(folder);
}

test.for([
  [404, /Response code 404.*\nThe server did not give it the file/],
  [200, /did not match expected checksum.*\nWhat it downloaded is damaged/],
])('a mirror that answers %i is not called unreachable', async ([status, message], { scene }) => {
  const mirror = createServer((_request, response) => response.writeHead(status).end('Sign in first'));
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  scene.onClose(() => mirror.close().closeAllConnections());
  expect(await install(scene, mirror.address().port)).toMatch(message);
});

test('a mirror that is down is called unreachable', async ({ scene }) => {
  expect(await install(scene, await freePort(scene))).toMatch(/fetch failed\nIt could not reach/);
});

test.for([
  ['ENOSPC: no space left on device, write', /ENOSPC.*\nFree some disk space/],
  ['something new', /Error: something new\nTo see more, run: node .*install\.js$/],
])('an installer that fails with "%s" is quoted, without its stack', async ([cause, message], { scene }) => {
  standIns(scene, {});
  writeFileSync(`${scene.home}/install.js`, `throw new Error('${cause}');`);
  expect(await runInstaller(scene.home)).toMatch(message);
});
