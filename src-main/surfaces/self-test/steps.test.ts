import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { removeLiveFolder } from '../../../e2e/support/remove.ts';
import { isAlive, isSandboxed } from '../../../e2e/support/scene.ts';
import { liveTest } from '../../testing/live.ts';
import { confinedTo } from './environment.ts';
import { chooseFolder, createFolder, fileIn, ownFolder } from './folder.ts';
import { Leaker } from './leaker.ts';
import { Lack } from './step.ts';
import { endLeaker } from './steps/end.ts';
import { runSession } from './steps/session.ts';
import { tidyUp } from './steps/tidy.ts';

afterEach(() => vi.unstubAllEnvs());

/** Makes this process one of a self-test's, confined as those are. */
function enterFolder() {
  const folder = chooseFolder();
  for (const [name, value] of Object.entries(confinedTo(folder))) vi.stubEnv(name, value);
  vi.stubEnv('XDG_CONFIG_HOME', undefined);
  createFolder(folder);
  onTestFinished(() => removeLiveFolder(folder));
  return folder;
}

test('the folder is private, and is made in /tmp when TMPDIR is no folder', () => {
  const folder = enterFolder();
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(ownFolder()).toBe(folder);
  vi.stubEnv('TMPDIR', fileIn(folder, 'settings'));
  expect(chooseFolder()).toMatch(/^(\/private)?\/tmp\/honk-self-test-\w+$/);
});

test.each([undefined, '/', '/home/someone/project'])(
  '%s is never taken for the folder to delete',
  (scope) => {
    vi.stubEnv('HONK_SCOPE', scope);
    expect(ownFolder).toThrow('only a part of the self-test');
  },
);

test('the leaker is ended, and then the folder goes', async () => {
  const folder = enterFolder();
  expect(await endLeaker(folder)).toContain('freed 2 terminals');
  await tidyUp(folder);
  expect(existsSync(folder)).toBe(false);
});

test('a leaker that is discarded is gone, and one that fails says why', async () => {
  const folder = enterFolder();
  const leaker = new Leaker(folder, []);
  await leaker.requireWell();
  await leaker.discard();
  expect(await isAlive(leaker.pid)).toBe(false);

  const broken = new Leaker(folder, ['--require', `${folder}/missing.cjs`]);
  await expect(broken.requireWell()).rejects.toThrow(/exit code 1 \(Error: Cannot find module/);
  expect(await new Leaker(`${folder}/missing`, []).ended).toContain('ENOENT');
});

test('tidying up stops the session host that a step has left', async () => {
  const folder = enterFolder();
  try {
    await runSession(folder);
    expect(readdirSync(folder)).toContain('host.sock');
    // As when the steps were killed while the host came up.
    writeFileSync(fileIn(folder, 'hostStarting'), '');
  } finally {
    await tidyUp(folder);
  }
  expect(existsSync(folder)).toBe(false);
});

test.each([
  ['read -r line; kill -HUP $$', 'the shell did not answer'],
  ['ELECTRON_RUN_AS_NODE=1', 'the task’s environment is wrong: its shell said "self-test:1"'],
])('a shell whose profile has `%s` fails the session', async (script, failure) => {
  const folder = enterFolder();
  writeFileSync(`${folder}/profile`, `${script}\n`);
  vi.stubEnv('ENV', `${folder}/profile`);
  try {
    await expect(runSession(folder)).rejects.toThrow(failure);
  } finally {
    await tidyUp(folder);
  }
});

test('without git, the session is skipped and not failed', async () => {
  const folder = enterFolder();
  vi.stubEnv('PATH', folder);
  await expect(runSession(folder)).rejects.toThrow(Lack);
});

liveTest.runIf(isSandboxed)('a stranger in the folder is named, and not signalled', async ({ scene }) => {
  const folder = enterFolder();
  const stranger = scene.spawn('sh', ['-c', `cd '${folder}'; echo; exec sleep 600`]);
  await stranger.nextLine();
  await expect(tidyUp(folder)).rejects.toThrow(String(stranger.pid));
  expect(await isAlive(stranger.pid)).toBe(true);
  expect(existsSync(folder)).toBe(false);
});
