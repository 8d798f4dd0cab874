import { mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { expect } from 'vitest';
import { settingsSchema } from '../../contract/settings/settings.ts';
import { liveTest as test } from '../../testing/live.ts';
import { createLabeller } from './programs.ts';
import { readProtectList } from './protect-list.ts';

const label = createLabeller(settingsSchema.parse({}));
const covers = (entry, argv, folder = '/') =>
  readProtectList([entry])[0].covers({ folder }, label({ argv, executable: argv[0] }));
const HOME = homedir();
const CODE_HELPER =
  '/Applications/Visual Studio Code.app/Contents/Frameworks/Code Helper (Plugin).app/Contents/MacOS/Code Helper (Plugin)';

test.for([
  ['code helper (plugin)', [CODE_HELPER]],
  ['/opt/*', ['/opt/deep/down/tool']],
  ['~/bin/*', ['node', `${HOME}/bin/.hidden/tool.js`]],
  ['gemini', ['node', '/lib/node_modules/@google/gemini-cli/dist/index.js']],
  ['~/programs', [`${HOME}/programs/bin/bot`]],
  ['~/programs/', ['node', `${HOME}/programs/bot.js`]],
  ['$HOME/Programs//', [`${HOME}/programs/bot`]],
  ['~/shop', ['gemini'], `${HOME}/shop`],
  ['~/sh*/', ['node', 'bot.js'], `${HOME}/shop/src`],
  ['~/shop/*', ['gemini'], `${HOME}/shop`],
  ['claude-code', ['claude']],
  ['@google/gemini-cli', ['node', '/usr/bin/gemini']],
  ['programs/', ['/opt/programs/bot']],
  ['/opt/old [2024]', ['/opt/old [2024]/bot']],
  ['codex, claude', ['claude']],
  ['codex,claude', ['codex']],
  ['"codex", "claude"', ['codex']],
  ['{codex,claude}, vim', ['claude']],
  ['Notes, Pro', ['/opt/Notes, Pro']],
])('"%s" protects %j', ([entry, argv, folder]) => {
  expect(covers(entry, argv, folder)).toBe(true);
  expect(covers(entry, ['/usr/bin/unrelated'])).toBe(false);
});

test('a folder does not cover its neighbour, and a name is no folder', () => {
  expect(covers('/opt/programs', ['/opt/programs-old/bot'])).toBe(false);
  expect(covers('shop', ['gemini'], '/home/me/shop')).toBe(false);
});

test('a folder that is a link covers what the kernel reports under its target', ({ scene }) => {
  mkdirSync(`${scene.home}/disk`);
  symlinkSync(`${scene.home}/disk`, `${scene.home}/programs`);
  expect(covers(`${scene.home}/programs`, [`${scene.home}/disk/bot`])).toBe(true);
});

test('an accent matches however it is encoded', () => {
  expect(covers('/work/caf\u00e9', ['gemini'], '/work/cafe\u0301/src')).toBe(true);
  expect(covers('/work/cafe\u0301', ['gemini'], '/work/caf\u00e9/src')).toBe(true);
});
