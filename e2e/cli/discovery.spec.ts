import { expectToMatchSchema } from '../support/schemas.ts';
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
