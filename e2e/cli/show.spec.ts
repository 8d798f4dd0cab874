import { once } from 'node:events';
import { sandboxed } from '../../scripts/lib/sandbox.ts';
import { canDebug, HONK } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

test('names a leaking agent, in an envelope that matches the published schemas', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 12 });
  const result = await scene.pty('show');

  expectToMatchSchema('result.v1.json', result);
  expectToMatchSchema('pty-show.v1.json', result.facts);
  expect(result).toMatchObject({ exitCode: 0, status: 'ok', changed: false, code: 'watchdog.pty.show.ok' });
  expect(result.facts.suspected_leaks).toMatchObject([
    {
      pid: agent.pid,
      name: 'gemini',
      program: 'agent',
      kind: 'leak',
      leaked_count: 12,
      frees: 12,
      action: 'clean',
    },
  ]);
  const commands = result.next.map(({ run }) => run[3]);
  expect(commands.slice(canDebug ? 0 : -1)).toEqual(canDebug ? ['release', 'clean'] : ['clean']);
  expect((await scene.pty('show', '--threshold', 12)).facts.suspected_leaks).toEqual([]);
});

test('works with no PTY free', async ({ scene }) => {
  needsPrivatePool();
  await scene.abandoned('claude', { masters: 511 });
  expect((await scene.pty('show')).facts).toMatchObject({ total_ptys: 511, pool: { used: 511, max: 511 } });
  expect((await scene.honk(['watchdog', 'pty', 'show'])).stdout).toMatch(/^No new terminal can open: claude/);
  expect((await scene.pty('clean')).facts).toMatchObject({ freed_ptys: 511, after: { total_ptys: 0 } });
});

test('inside a sandbox, it says what it cannot see and never that there are no leaks', async ({ scene }) => {
  needsPrivatePool();
  await scene.holder('gemini', { masters: 60 });
  const inside = scene.spawn(...sandboxed([process.execPath, HONK, 'watchdog', 'pty', 'show']));
  const [, hidden] = /^No leak in sight, but Honk cannot see who holds (\d+)/.exec(await inside.nextLine());
  expect(Number(hidden)).toBeGreaterThanOrEqual(60);
  expect(await inside.nextLine()).toContain('a terminal of your own');
});

test('masks secrets and spells out control characters', async ({ scene }) => {
  await scene.holder('gemini', { masters: 6 }, ['--api-key', 'hunter2', '\x1b]0;owned\x07']);
  for (const flags of [[], ['--json']]) {
    const { stdout } = await scene.honk(['watchdog', 'pty', 'show', ...flags]);
    expect(stdout).toContain('--api-key ***');
    expect(stdout).not.toMatch(/hunter2|\x1b|\\u001b/);
  }
});

test('uses colour only on a terminal that wants it', async ({ scene }) => {
  const isColoured = async (flags, env) => {
    const terminal = honkInTerminal(scene, ['watchdog', 'pty', 'show', ...flags], { env });
    await terminal.exited;
    expect(terminal.text()).toContain('in use');
    return /\x1b\[\d+m/.test(terminal.raw);
  };
  expect(await isColoured([], {})).toBe(true);
  expect(await isColoured(['--no-color'], {})).toBe(false);
  expect(await isColoured([], { NO_COLOR: '1' })).toBe(false);
});

test('leaves quietly when its reader has gone', async ({ scene }) => {
  const child = scene.spawn(process.execPath, [HONK, 'watchdog', 'pty', 'show']);
  child.stdout.destroy();
  const [complaints, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect({ code, complaints }).toEqual({ code: 0, complaints: [] });
});

for (const [args, named] of [
  [['show', '--treshold', '3'], '--treshold'],
  [['show', '--threshold', 'many'], 'many'],
  [['clean', '--pid', '-1'], '--pid'],
  [['clean', '--pid', '0'], '--pid'],
  [['clean', '--force'], '--force'],
  [['clean', '4242'], 'too many arguments'],
  [['shwo'], 'shwo'],
]) {
  test(`exits 2 and names the mistake in: ${args.join(' ')}`, async ({ scene }) => {
    const result = await scene.pty(...args);
    expectToMatchSchema('result.v1.json', result);
    expect(result).toMatchObject({ exitCode: 2, status: 'error', summary: expect.stringContaining(named) });
    expect(await scene.honk(['watchdog', 'pty', ...args])).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(named),
    });
  });
}
