import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

/** It shows its arguments and its prompt, and is then a shell. */
const ECHO = `[agents.echo]
command = ["sh", "-c", "printf '<%s>' \\"$@\\" \\"$AGENCY_TASK\\"; echo; exec sh", "sh"]
prompt = ["--", "{prompt}"]
resume = ["--resume"]
`;
const demo = { task: { slug: 'demo' } };

async function screenWith(repo, wanted) {
  await expect.poll(async () => (await repo.call('task.screen', demo))?.text).toContain(wanted);
}

test('from a prompt to a merge', async ({ scene, repo }) => {
  repo.configure(`default_agent = "echo"\n${ECHO}`);
  const output = async (...args) => (await repo.agency(args, { reject: true })).stdout;
  const terminal = honkInTerminal(scene, ['agency', 'run', 'demo', '--prompt', '-n $(id) $&'], {
    cwd: repo.root,
  });
  await terminal.shows('<--><-n $(id) $&><-n $(id) $&>');
  terminal.type("printf 'one\\033[2J\\n' >new; echo written$?\r");
  await terminal.shows('written0');
  terminal.type('\x11');
  expect(await terminal.exited).toBe(0);

  const worktree = `${repo.root}/.agency/worktrees/1-demo`;
  expect(await output('diff', 'demo', '--stat')).toBe(
    'A new  +1 -0\n1 file changed, +1 -0, 0 commits, 1 file uncommitted',
  );
  expect(await output('diff', 'demo')).toContain('+one\x1b[2J');
  await honkInTerminal(scene, ['agency', 'diff', 'demo'], { cwd: repo.root }).shows('+one\\x1b[2J');
  await repo.git(worktree, 'add', '.');
  await repo.git(worktree, 'commit', '-m', 'Work');
  await expect(repo.call('task.merge', demo)).rejects.toThrow('its agent is running');

  await repo.call('task.stop', demo);
  expect(await output('merge', 'demo')).toBe('1 demo Merged');
  writeFileSync(`${await repo.run('unmerged')}/draft`, '');
  expect(await output('gc')).toBe('1 demo Removed');
  expect([existsSync(`${repo.root}/new`), existsSync(worktree)]).toEqual([true, false]);
});

test('the prompt waits for the set-up, and later starts resume', async ({ scene, repo }) => {
  repo.configure(`[worktree]\nsetup = "echo setting up; test -e ~/ready && echo once >>~/setups"\n${ECHO}`);
  await repo.agency(['new', 'demo', '--agent', 'echo', '--prompt-file', '-'], {
    stdin: 'pipe',
    input: 'Fix it\n',
  });
  await repo.call('task.start', demo);
  await repo.becomes('demo', 'failed');
  await screenWith(repo, 'setting up\nhonk: the set-up exited with code 1');

  writeFileSync(`${scene.home}/ready`, '');
  await repo.call('task.start', demo);
  await screenWith(repo, '<--><Fix it>');
  expect((await repo.call('task.restart', demo)).notes).toEqual([]);
  await screenWith(repo, '<--resume><Fix it>');
  await repo.call('task.stop', demo);

  const env = { EDITOR: `sh -c 'echo and test it >>"$1"' sh` };
  await repo.agency(['edit', 'demo'], { env, reject: true });
  expect((await repo.call('task.start', demo)).notes).toEqual([expect.stringContaining('--fresh')]);
  await repo.call('task.stop', demo);
  await repo.agency(['start', 'demo', '--fresh']);
  await screenWith(repo, '<--><Fix it\nand test it>');
  expect(readFileSync(`${scene.home}/setups`, 'utf8')).toBe('once\n');
});

test('attention outlasts output and an attach, and the last screen outlives the host', async ({
  scene,
  repo,
}) => {
  await repo.run('demo');
  const facts = async () => (await repo.call('task.status', {})).tasks[0];
  const env = { AGENCY_WORKTREE_PATH: (await facts()).worktree };
  const { revision } = await repo.call('host.changes', { after: null });
  expect(await repo.agency(['hook', 'needs_you', '{"from":"the agent"}', '--flag'], { env })).toMatchObject({
    exitCode: 0,
    stdout: '',
    stderr: '',
  });
  expect((await repo.call('host.changes', { after: revision })).notices).toMatchObject([
    { task: '1-demo', attention: 'needs_you', project_root: repo.root },
  ]);
  expect(await repo.agency(['hook', 'typo'], { env })).toMatchObject({ exitCode: 0, stdout: '' });

  const terminal = repo.attach('demo');
  await terminal.shows('$');
  expect((await repo.agency(['status', '--all'], { cwd: scene.home })).stdout).toMatch(
    /shop\n.*\n1 .*\[needs you\]$/,
  );
  terminal.type('echo last words');
  await until(async () => (await facts()).attention === null);
  terminal.type('; exit 7\r');
  await terminal.exited;
  await repo.agency(['daemon', 'stop']);
  expect((await repo.agency(['logs', 'demo'])).stdout).toContain('\nlast words');
  expect(JSON.parse((await repo.agency(['status', '--json'])).stdout).facts.tasks).toMatchObject([
    { status: 'failed', exit_code: 7 },
  ]);
});

test('a prompt that cannot be given is refused, and makes no task', async ({ scene, repo }) => {
  writeFileSync(`${scene.home}/binary`, Buffer.from([0xff, 0xfe]));
  for (const [file, reason] of [
    ['/dev/zero', /longer than 120 KiB/],
    [`${scene.home}/binary`, /as UTF-8 text/],
  ]) {
    expect(await repo.agency(['new', 'demo', '--prompt-file', file])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(reason),
    });
  }
  expect(existsSync(`${repo.root}/.agency/tasks`)).toBe(false);
});

test('a Codex that does not know a flag of its preset is started again without it, and with its prompt', async ({
  scene,
  repo,
}) => {
  const script = `[ "$1" = --no-daemon ] && echo "error: unexpected argument '$1' found" && exit 2\nfor last; do :; done; echo "got $last"; exec sh`;
  writeFileSync(`${scene.home}/codex`, `#!/bin/sh\n${script}`, { mode: 0o755 });
  const env = { PATH: `${scene.home}:${scene.env.PATH}` };
  await repo.agency(['run', 'demo', '--agent', 'codex', '--prompt', 'Fix it'], { env, reject: true });
  await screenWith(repo, 'got Fix it');
  expect((await repo.call('host.changes', { after: 0 })).notices).toEqual([]);
});

test('a conversation that Claude began before Honk recorded them is resumed', async ({ scene, repo }) => {
  writeFileSync(`${scene.home}/claude`, '#!/bin/sh\nfor last; do :; done; echo "got $last"; exec sh', {
    mode: 0o755,
  });
  await repo.agency(['init']);
  writeFileSync(
    `${repo.root}/.agency/tasks/1-demo.md`,
    '---\ntitle: demo\nbase_branch: main\nstatus: stopped\nagent: claude-code\n---\n',
  );
  const project = `${repo.root}/.agency/worktrees/1-demo`.replaceAll(/[^a-zA-Z0-9]/g, '-');
  mkdirSync(`${scene.home}/.claude/projects/${project}`, { recursive: true });
  writeFileSync(`${scene.home}/.claude/projects/${project}/earlier.jsonl`, '{}\n');
  await repo.agency(['start', 'demo'], { env: { PATH: `${scene.home}:${scene.env.PATH}` }, reject: true });
  await screenWith(repo, 'got --continue');
});

test('a terse refusal says what to do on a terminal, and a task cannot attach to itself', async ({
  scene,
  repo,
}) => {
  const worktree = await repo.run('demo');
  expect((await repo.agency(['start', 'demo'])).stderr).toMatch(/Running -> Running$/);
  await honkInTerminal(scene, ['agency', 'start', 'demo'], { cwd: repo.root }).shows(
    'honk agency attach demo',
  );
  const inside = await repo.agency(['attach', 'demo', '--force'], {
    env: { AGENCY_WORKTREE_PATH: worktree },
  });
  expect(inside.stderr).toContain('inside that task');
});
