import { mkdirSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect } from 'vitest';
import { ROOT } from '../e2e/support/scene.ts';
import { liveTest as test } from '../src-main/testing/live.ts';
import { standIns } from './testing/stand-ins.ts';

const SCRIPT = `${ROOT}/scripts/install.mjs`;

test('the app goes without the tools, which are added when they are needed and then stay', async ({
  scene,
}) => {
  const { calls } = standIns(scene, { npm: '' });
  mkdirSync(`${scene.home}/node_modules`);
  writeFileSync(`${scene.home}/package-lock.json`, 'one');
  const install = (...flags) => execa(process.execPath, [SCRIPT, ...flags], { cwd: scene.home });
  for (const flags of [['--app-only'], ['--app-only'], [], ['--app-only'], []]) await install(...flags);
  writeFileSync(`${scene.home}/package-lock.json`, 'two');
  await install();
  expect(calls().map((call) => [call.split(' ')[1], call.includes('--workspaces=false')])).toEqual([
    ['ci', true],
    ['install', false],
    ['ci', false],
  ]);
});

test('a Node on which Electron’s installer cannot start is named before anything is installed', async ({
  scene,
}) => {
  const { calls } = standIns(scene, { npm: '' });
  const words = ['--no-experimental-require-module', SCRIPT];
  const result = await execa(process.execPath, words, { cwd: scene.home, reject: false });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('needs Node 22.12') });
  expect(calls()).toEqual([]);
});
