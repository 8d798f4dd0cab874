import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { shellText } from '../../src-main/contract/text/shell.ts';
import { isAlive } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { honkInTerminal, openTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { startForgottenTmux } from '../support/tmux.ts';

test.beforeEach(needsPrivatePool);

const attach = async (scene, name) => {
  const client = openTerminal(scene, ['tmux', '-S', `${scene.home}/tmux`, 'attach', '-t', `=${name}`]);
  await client.shows(`[${name}]`);
};

test('it closes just the sessions that are detached and idle in every pane', async ({ scene }) => {
  mkdirSync(`${scene.home}/precious`);
  scene.settings(`[safety]\nprotect = ["${scene.home}/precious"]`);
  const names = ['old', "it's; kill-server", 'busy', 'seen', 'typed'];
  const { tmux, sessions, pid } = await startForgottenTmux(scene, names, async (server) => {
    await server('new-window', '-d', '-t', '=busy:', 'sleep 600');
    await server('new-session', '-d', '-s', 'linked', '-t', '=seen');
    await server('new-session', '-d', '-s', 'protected', '-c', `${scene.home}/precious`, 'bash', '--norc');
    await attach(scene, 'seen');
  });
  await tmux('send-keys', '-t', '=typed:', 'echo hello; tmux wait-for -S said', 'Enter');
  await tmux('wait-for', 'said');

  const plan = await scene.pty('close', '--pid', pid, '--plan');
  expect(plan).toMatchObject({ changed: false, facts: { closed: ["it's; kill-server", 'old'], frees: 2 } });
  expect(await sessions()).toHaveLength(7);

  const { facts, exitCode } = await scene.pty('close', '--pid', pid);
  expectToMatchSchema('pty-close.v1.json', facts);
  expect([exitCode, facts.closed, facts.freed_ptys]).toEqual([0, plan.facts.closed, 2]);
  expect(await sessions()).toEqual(['busy', 'linked', 'protected', 'seen', 'typed']);
  expect(scene.audit()).toMatchObject([
    { event: 'intent', remedy: 'close', pid },
    { event: 'outcome', outcome: 'closed', freed_ptys: 2 },
  ]);

  const again = await scene.pty('close', '--pid', pid);
  expect([again.exitCode, again.facts.closed]).toEqual([30, []]);
});

test('--session picks by whole name, and says why one stays', async ({ scene }) => {
  const { sessions, pid } = await startForgottenTmux(scene, ['old', 'older', 'busy'], (server) =>
    server('new-window', '-d', '-t', '=busy:', 'exec sleep 600'),
  );
  const named = ['old', 'busy', 'ol'].flatMap((name) => ['--session', name]);
  const { facts, exitCode } = await scene.pty('close', '--pid', pid, ...named);
  expect([exitCode, facts.closed]).toEqual([30, ['old']]);
  expect(facts.servers[0].left).toMatchObject([
    { what: 'session "busy"', reason: 'sleep runs in it' },
    { what: 'session "ol"', reason: 'this server has none of that name' },
  ]);
  expect(await sessions()).toEqual(['busy', 'older']);
});

test('a yes covers the sessions that were shown, by id, while they are still forgotten', async ({
  scene,
}) => {
  const { tmux, sessions, pid } = await startForgottenTmux(scene, ['one', 'two', 'three']);
  const terminal = honkInTerminal(scene, ['watchdog', 'pty', 'close', '--pid', String(pid)], { cols: 120 });
  await terminal.shows('Go ahead?');
  expect(terminal.text()).toContain('scrollback are first saved, for 30 days.');

  await attach(scene, 'one');
  await tmux('kill-session', '-t', '=two');
  await tmux('new-session', '-d', '-s', 'two', 'bash', '--norc');
  scene.ageTerminals();
  terminal.type('y\r');
  expect(await terminal.exited).toBe(30);
  expect(terminal.text()).toContain('Session "one" stays open: it is attached.');
  expect(terminal.text()).toMatch(/closed "three"[^]*"two" stays open: the one that you were shown has gone/);
  expect(await sessions()).toEqual(['one', 'two']);
});

test('it refuses what is no tmux server, and needs --pid', async ({ scene }) => {
  const agent = await scene.holder('gemini', { shells: 2 });
  expect(await scene.pty('close', '--pid', agent.pid)).toMatchObject({
    exitCode: 30,
    facts: { skipped: [{ reason: 'it is not a tmux server' }] },
  });
  expect(await isAlive(agent.pid)).toBe(true);
  expect(await scene.pty('close')).toMatchObject({ exitCode: 2, summary: expect.stringContaining('--pid') });
});

test('from inside the server it refuses, and says where to run it', async ({ scene }) => {
  const { tmux, sessions, pid } = await startForgottenTmux(scene, ['here', 'old']);
  const command = `${shellText([...scene.cli, 'watchdog', 'pty', 'close', '--yes', '--pid', `${pid}`])}; tmux wait-for -S done`;
  await tmux('send-keys', '-t', '=here:', command, 'Enter');
  await tmux('wait-for', 'done');
  await expect.poll(() => tmux('capture-pane', '-p', '-t', '=here:')).toContain('in a terminal outside it');
  expect(await sessions()).toEqual(['here', 'old']);
});

test('a shell that waits for an answer stays, and what was half typed is saved', async ({ scene }) => {
  const questions = { line: 'read -p "Deploy? $"', key: 'read -sn1 -p "Deploy? $"' };
  const { tmux, sessions, pid } = await startForgottenTmux(
    scene,
    ['line', 'key', 'typed'],
    async (server) => {
      await server('new-session', '-d', '-s', 'zsh', 'env', 'PS1=$', 'zsh', '-f');
      for (const [name, keys] of Object.entries(questions)) {
        await server('send-keys', '-t', `=${name}:`, keys, 'Enter');
      }
      await server('send-keys', '-t', '=typed:', 'seq 100', 'Enter');
    },
  );
  const screenOf = (name) => tmux('capture-pane', '-p', '-t', `=${name}:`);
  await expect.poll(() => screenOf('typed')).toMatch(/100\n.*[$#]/);
  await tmux('send-keys', '-t', '=typed:', 'git commit -m "half');
  const awaited = { line: /^Deploy/m, key: /^Deploy/m, typed: /half/, zsh: /\$/ };
  for (const [name, text] of Object.entries(awaited)) await expect.poll(() => screenOf(name)).toMatch(text);
  scene.ageTerminals();

  const { facts } = await scene.pty('close', '--pid', pid);
  expect([facts.closed, await sessions()]).toEqual([
    ['typed', 'zsh'],
    ['key', 'line'],
  ]);
  const [{ saved_in: folder, summary }] = facts.servers;
  expect(summary).toContain(folder);
  const file = readdirSync(folder).find((name) => name.startsWith('typed'));
  expect(readFileSync(`${folder}/${file}`, 'utf8')).toMatch(/^1\n[^]*git commit -m "half\n$/m);
});
