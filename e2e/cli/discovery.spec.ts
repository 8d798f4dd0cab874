import { readFileSync, writeFileSync } from 'node:fs';
import { isLinux, ROOT } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { openTerminal } from '../support/terminal.ts';
import { expect, test } from '../support/test.ts';

test('help-json and introspect match their schema and each command’s --help', async ({ scene }) => {
  const json = async (...args) => JSON.parse((await scene.honk(args)).stdout);
  const [help, area, introspection] = await Promise.all([
    json('help-json'),
    json('help-json', 'watchdog'),
    json('introspect', '--json'),
  ]);
  expectToMatchSchema('help.v1.json', area);
  expectToMatchSchema('result.v1.json', introspection);
  expect(introspection.facts).toEqual(help);
  expect(new Set(area.commands.map(({ command }) => command[1]))).toEqual(new Set(['watchdog']));
  expect((await scene.honk(['help-json', 'nothing'])).exitCode).toBe(2);

  for (const { command, options } of help.commands) {
    const { stdout } = await scene.honk([...command.slice(1), '--help']);
    const listed = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag);
    expect(listed).toEqual([...options.map(({ long }) => long), '--help']);
  }
});

test('help-json and introspect have the keys that indexes of CLIs look for', async ({ scene }) => {
  const json = async (...args) => JSON.parse((await scene.honk(args)).stdout);
  for (const area of [[], ['watchdog'], ['agency']]) {
    expect(await json('help-json', ...area)).toMatchObject({
      command: ['honk', ...area],
      description: expect.stringMatching(/\w/),
      options: [],
    });
  }
  expect(await json('help-json', 'completion')).toMatchObject({
    description: expect.stringContaining('completes'),
    arguments: [{ name: 'shell', type_hint: 'str', required: true }],
  });

  const { commands, facts } = await json('introspect', '--json');
  expect(facts.commands).toMatchObject(commands);
  const named = (words) => commands.find(({ full_path }) => full_path.join(' ') === `honk ${words}`);
  const typesOf = (words) =>
    Object.fromEntries(named(words).options.map(({ names, type_hint }) => [names.join(' '), type_hint]));
  expect(named('watchdog pty clean')).toMatchObject({ area: 'watchdog', tool: 'pty', action: 'clean' });
  expect(named('version')).toMatchObject({ area: 'version', tool: 'honk', action: 'version' });
  expect(named('agency wait').arguments).toMatchObject([{ name: 'task', type_hint: 'list[str]' }]);
  expect(typesOf('watchdog pty clean')).toMatchObject({ '--threshold': 'int', '--pid': 'list[int]' });
  expect(typesOf('watchdog history')).toMatchObject({ '--since': 'str', '--no-color': 'bool' });
  expect(typesOf('watchdog hung')).toMatchObject({
    '--monitor -m': 'bool',
    '--interval': 'float',
    '--name': 'list[str]',
  });
});

test('honk version gives the version of the package, also in an envelope', async ({ scene }) => {
  const { version } = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8'));
  expect(await scene.honk(['version'])).toMatchObject({ exitCode: 0, stdout: `honk version ${version}` });
  const envelope = JSON.parse((await scene.honk(['version', '--json'])).stdout);
  expectToMatchSchema('result.v1.json', envelope);
  expect(envelope).toMatchObject({ code: 'version.ok', facts: { version } });
});

test('doctor reports the headroom, and fails on broken settings', async ({ scene }) => {
  expect(await scene.honk(['doctor'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/\d+ free[^]*limit/),
  });
  scene.settings('[pty]\nthreshold = 0');
  const { stdout, exitCode } = await scene.honk(['doctor', '--json']);
  expect(exitCode).toBe(10);
  expect(JSON.parse(stdout).facts.checks[0]).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('pty.threshold'),
  });
});

test('doctor says when auto-kill is set below the leak threshold, by the file or by a flag', async ({
  scene,
}) => {
  const doctor = async () => (await scene.honk(['doctor'], { reject: true })).stdout;
  scene.settings('[pty]\nauto_kill_threshold = 2');
  expect(await doctor()).toContain('2 behaves as 4');
  scene.settings('[pty]\nauto_kill_threshold = 4');
  expect(await doctor()).not.toContain('behaves as');
  await scene.startDaemon('--auto-kill-threshold', 1);
  expect(await doctor()).toContain('1 behaves as 4');
});

test('honk app says how to get the app', async ({ scene }) => {
  test.skip(!isLinux, 'a Mac would open the app that its user has installed');
  expect(await scene.honk(['app'], { env: { PATH: scene.home } })).toMatchObject({
    exitCode: 10,
    stderr: expect.stringContaining('npm run package'),
  });
});

for (const [shell, command, load] of [
  ['bash', ['bash', '--norc'], 'source completion'],
  ['zsh', ['zsh', '-f'], 'autoload compinit; compinit -u; source ./completion'],
  ['zsh', ['zsh', '-f'], 'mv completion _honk; fpath+=$PWD; autoload compinit; compinit -u'],
  ['fish', ['fish', '--no-config'], 'source completion'],
]) {
  test(`${shell} completes commands and flags after ${load}`, async ({ scene }) => {
    test.skip(!isLinux && shell === 'fish', 'fish is installed only on Linux');
    writeFileSync(`${scene.home}/completion`, (await scene.honk(['completion', shell])).stdout);
    writeFileSync(`${scene.home}/honk`, '#!/bin/sh\necho "ran: $*"', { mode: 0o755 });
    const terminal = openTerminal(scene, command, { env: { PATH: `${scene.home}:${scene.env.PATH}` } });
    terminal.type(`${load}; honk loaded\r`);
    await terminal.shows('ran: loaded');
    terminal.type('honk watc\tpt\tcle\t--pid 7 --pl\t\r');
    await terminal.shows('ran: watchdog pty clean --pid 7 --plan');
  });
}
