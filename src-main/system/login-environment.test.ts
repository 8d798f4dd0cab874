import { mkdirSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { logTo } from './log.ts';
import { askLoginShell, withLanguage } from './login-environment.ts';

function withProfile({ home }, profile) {
  writeFileSync(`${home}/.bash_profile`, profile);
  return { HOME: home, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' };
}

test('a profile that asks, chatters and leaves a job behind still gives its variables', async ({ scene }) => {
  const own = withProfile(
    scene,
    `printf 'Update? '; read -r answer; read -r answer </dev/tty
    sleep 600 & export JOB=$! NOTE='a=b\n  c' PATH=/mine:$PATH`,
  );
  const found = await askLoginShell(own);
  await scene.adopt(Number(found.JOB));
  expect(found).toMatchObject({ NOTE: 'a=b\n  c', PATH: expect.stringMatching(/^\/mine:/) });
});

test('csh gives its variables too', async ({ scene }) => {
  writeFileSync(`${scene.home}/.cshrc`, 'setenv NOTE mine\n');
  const own = { HOME: scene.home, SHELL: '/bin/tcsh', PATH: '/usr/bin:/bin' };
  expect(await askLoginShell(own)).toMatchObject({ NOTE: 'mine' });
});

test('a profile that never ends is given up on, and what it printed is not logged', async ({ scene }) => {
  await execa('mkfifo', [`${scene.home}/never`]);
  const own = withProfile(scene, 'echo hunter2; read -r answer <> ~/never');
  const logged = [];
  logTo((line) => logged.push(line));
  expect(await askLoginShell(own, 500)).toBe(own);
  expect(logged).toEqual([
    'could not read the login shell’s variables: /bin/bash did not finish within 0.5 s.',
  ]);
});

test('LANG is the preferred locale where that exists, and never overrules a choice', ({ scene }) => {
  mkdirSync(`${scene.home}/de_DE.UTF-8`);
  expect(withLanguage({}, 'de', scene.home)).toEqual({ LANG: 'de_DE.UTF-8' });
  expect(withLanguage({}, 'en-DE', scene.home)).toEqual({ LANG: 'en_US.UTF-8' });
  expect(withLanguage({ LC_CTYPE: 'C' }, 'de', scene.home)).toEqual({ LC_CTYPE: 'C' });
});
