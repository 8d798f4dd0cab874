import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appLauncher, cliLauncher } from '../settings/launchers.ts';
import { forApp, forOwnScript, forUsersProgram } from './node-variables.ts';

const USERS = { NODE_OPTIONS: `--require "/it's a/$file.js"`, NODE_REPL_EXTERNAL_MODULE: '', MINE: 'kept' };

/** The environment that the binary gets from a launcher. */
function through(launcher, env) {
  const folder = mkdtempSync(`${tmpdir()}/honk's launcher-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(`${folder}/binary`, '#!/bin/sh\nexec /usr/bin/env\n', { mode: 0o755 });
  const lines = execFileSync('/bin/sh', ['-c', launcher(`${folder}/binary`)], { env, encoding: 'utf8' });
  const pairs = lines.split('\n').map((line) => line.split(/=(.*)/, 2));
  return Object.fromEntries(pairs.filter(([name]) => /NODE|MINE/.test(name)));
}

test.each([
  ['the CLI’s launcher', cliLauncher, '1'],
  ['the app’s launcher', appLauncher, undefined],
])('%s hides Node’s variables from Electron, and a task gets them back', (_name, launcher, asNode) => {
  const inside = through(launcher, { ...USERS, ELECTRON_RUN_AS_NODE: '1' });
  expect(Object.keys(inside).filter((name) => name.startsWith('NODE_'))).toEqual([]);
  expect(inside.ELECTRON_RUN_AS_NODE).toBe(asNode);
  expect(forUsersProgram(inside)).toEqual(USERS);
  expect(forUsersProgram(through(launcher, {}))).toEqual({});
});

test('they outlast a chain of Honk’s processes, and give way to what a login shell sets', () => {
  expect(forOwnScript(USERS)).toEqual(USERS);
  const versions = vi.spyOn(process, 'versions', 'get').mockReturnValue({ electron: '45' });
  onTestFinished(() => versions.mockRestore());

  const inHost = forOwnScript(forApp(USERS));
  expect([inHost.NODE_OPTIONS, inHost.ELECTRON_RUN_AS_NODE]).toEqual([undefined, '1']);
  expect(forUsersProgram(inHost)).toEqual(USERS);
  expect(forUsersProgram({ ...inHost, NODE_OPTIONS: '--later' }).NODE_OPTIONS).toBe('--later');
});
