import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { settingsSchema } from '../../../contract/settings/settings.ts';
import { createLabeller } from '../../../core/processes/programs.ts';
import { logTo } from '../../../system/log.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { readBundleVersion } from './manifests.ts';
import { readProvenance } from './provenance.ts';

const UNKNOWN = { version: null, nodePty: null };
const manifest = (name, version) => JSON.stringify({ name, version });
const plist = (version) =>
  `<dict><key>CFBundleShortVersionString</key>\n\t<string>${version}</string></dict>`;

function write(scene, name, text = '') {
  const file = path.join(scene.home, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o755 });
  return file;
}

function read(scene, argv, details = {}) {
  const subject = { argv, executable: argv[0], folder: scene.home, ...details };
  return readProvenance(subject, createLabeller(settingsSchema.parse({}))(subject), scene.home);
}

test('a script is followed through its link to its package, and to the nearest node-pty', async ({
  scene,
}) => {
  const root = 'lib/node_modules/@google/gemini-cli';
  symlinkSync(write(scene, `${root}/dist/index.js`), `${scene.home}/gemini`);
  write(scene, `${root}/dist/package.json`, '{"type": "module"}');
  write(scene, `${root}/package.json`, manifest('@google/gemini-cli', '0.9.0'));
  write(scene, 'lib/node_modules/node-pty/package.json', manifest('node-pty', '1.1.0'));
  expect(await read(scene, ['/usr/bin/node', 'gemini'])).toEqual({
    version: { number: '0.9.0', source: 'package.json', packageName: '@google/gemini-cli' },
    nodePty: '1.1.0',
  });
  write(scene, `${root}/node_modules/node-pty/package.json`, manifest('a-fork', '1.1.0'));
  expect((await read(scene, ['/usr/bin/node', 'gemini'])).nodePty).toBeNull();
  expect(await read(scene, ['/usr/bin/node', 'gemini'], { folder: null })).toEqual(UNKNOWN);
});

test('an app’s helper has the version and the node-pty of the outer bundle', async ({ scene }) => {
  const contents = 'Claude.app/Contents';
  const helper = write(scene, `${contents}/Frameworks/Helper.app/Contents/MacOS/Helper`);
  write(scene, `${contents}/Info.plist`, plist('1.2.3'));
  const modules = `${contents}/Resources/app.asar.unpacked/node_modules`;
  write(scene, `${modules}/node-pty/package.json`, manifest('node-pty', '1.1.0'));
  expect(await read(scene, [helper])).toEqual({
    version: { number: '1.2.3', source: 'Info.plist' },
    nodePty: '1.1.0',
  });
});

test('a binary Info.plist goes through plutil', async ({ scene }) => {
  logTo(() => {});
  write(scene, 'A.app/Contents/Info.plist', 'bplist00');
  const plutil = write(scene, 'plutil', `#!/bin/sh\ngrep -q bplist && echo '${plist('4.5')}'`);
  expect(await readBundleVersion(`${scene.home}/A.app`, plutil)).toBe('4.5');
  expect(await readBundleVersion(`${scene.home}/A.app`, `${plutil}-missing`)).toBeNull();
  expect(await readBundleVersion(`${scene.home}/B.app`, plutil)).toBeNull();
});

test.for([
  ['Cellar/tmux/3.5a_1/bin/tmux', '3.5a'],
  ['share/claude/versions/2.1.358', '2.1.358'],
  ['store/0a1b-codex-0.46.0/bin/codex', '0.46.0'],
  ['python/3.12.1/bin/aider', undefined],
])('the install path %s gives %s', async ([file, number], { scene }) => {
  expect((await read(scene, [write(scene, file)])).version?.number).toBe(number);
});

test('the version of something else is never taken for the program’s', async ({ scene }) => {
  write(scene, 'package.json', manifest('stray', '1.0.0'));
  write(scene, 'project/package.json', manifest('project', '1.0.0'));
  for (const [argv, details] of [
    [['/usr/bin/node', write(scene, 'bin/tool.js')]],
    [['/usr/bin/node', write(scene, 'project/node_modules/bare/index.js')]],
    [['/usr/bin/python3', write(scene, 'project/tool.py')]],
    [['gemini'], { executable: write(scene, 'gemini/20.1.0/bin/node') }],
    [['gone'], { executable: null }],
  ]) {
    expect(await read(scene, argv, details)).toEqual(UNKNOWN);
  }
});

test('a FIFO, a huge file, garbage and a version that is markup are passed over', async ({ scene }) => {
  const logged = [];
  logTo((line) => logged.push(line));
  const script = write(scene, 'a/b/c/d/e/index.js');
  await execa('mkfifo', [`${scene.home}/a/b/c/d/e/package.json`]);
  truncateSync(write(scene, 'a/b/c/d/package.json'), 2 ** 32);
  write(scene, 'a/b/c/package.json', '{');
  write(scene, 'a/b/package.json', manifest('b', '<img src=x>'));
  write(scene, 'a/package.json', manifest('a', '1.0.0'));
  expect((await read(scene, ['/usr/bin/node', script])).version.packageName).toBe('a');
  expect(logged).toEqual([expect.stringContaining('a/b/c/package.json')]);
});
