import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { shellText } from '../../src-main/contract/text/shell.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, test } from '../support/test.ts';

const SERVER = `require('net').createServer().listen(process.env.PORT, '127.0.0.1', () => console.log('listening'))`;

test.beforeEach(({ scene }) => {
  writeFileSync(`${scene.home}/.gitconfig`, '[user]\nname = test\nemail = test@example.invalid\n');
  mkdirSync(`${scene.home}/bin`, { recursive: true });
  writeFileSync(`${scene.home}/bin/honk`, `#!/bin/sh\nexec ${shellText(scene.cli)} "$@"\n`, { mode: 0o755 });
  scene.env.PATH = `${scene.home}/bin:${scene.env.PATH}`;
});

const factsOf = async (repo, ...args) => JSON.parse((await repo.agency([...args, '--json'])).stdout).facts;
const statusOf = async (repo, slug) => (await factsOf(repo, 'status', slug)).tasks[0];

async function commitInBase(repo, file, text) {
  writeFileSync(`${repo.root}/${file}`, text);
  await repo.git(repo.root, '--literal-pathspecs', 'add', file);
  await repo.git(repo.root, 'commit', '-qm', 'Base');
}

test('the manual’s script runs three tasks, and merges them', async ({ scene, repo }) => {
  const [, script] = /```sh\n(#!.*?)```/s.exec(readFileSync('docs/agents-and-scripts.md', 'utf8'));
  expect(script.trimEnd().split('\n')).toHaveLength(10);
  writeFileSync(`${scene.home}/three.sh`, script, { mode: 0o755 });
  repo.configure(`default_agent = "scribe"
[agents.scribe]
command = ["sh", "-c", 'echo "$1" >"$AGENCY_TASK_SLUG.txt"; honk agency hook done; exec sh', "sh"]
prompt = ["{prompt}"]`);

  await execa(`${scene.home}/three.sh`, { cwd: repo.root, env: scene.env, extendEnv: false });
  expect(await repo.git(repo.root, 'ls-tree', '--name-only', 'main')).toBe(
    'api-docs.txt\nfast-search.txt\nfix-login.txt',
  );
  expect(await repo.git(repo.root, 'log', '--format=%s')).toBe('Api docs\nFast search\nFix login\nBegin');
  expect((await factsOf(repo, 'ls')).tasks.map(({ status }) => status)).toEqual(Array(3).fill('merged'));
});

test('a conflict is foreseen, handed to a stopped agent, and finished by the merge', async ({ repo }) => {
  repo.configure(`[agents.settler]
command = ["sh", "-c", 'while read -r line; do case $line in "- "*) echo both >"\${line#- }";; "Do not"*) honk agency hook done;; esac; done']`);
  const worktree = await repo.run('demo', 'settler');
  await repo.agency(['stop', 'demo']);
  writeFileSync(`${worktree}/file`, 'task\n');
  await commitInBase(repo, 'file', 'base\n');
  expect((await repo.agency(['list'])).stdout).toMatch(/demo +Stopped +demo {2}\[conflicts\]$/);

  const synced = await repo.agency(['sync', 'demo', '--json']);
  expect([synced.exitCode, JSON.parse(synced.stdout).facts.conflicts]).toEqual([1, ['file']]);
  expect((await repo.agency(['sync', 'demo', '--ask'], { reject: true })).stdout).toBe(
    '1 demo Asked to resolve file',
  );
  await repo.agency(['wait', 'demo', '--until', 'done'], { reject: true });
  expect(await statusOf(repo, 'demo')).toMatchObject({ conflicts: [], unfinished: 'merge' });
  await repo.agency(['merge', 'demo', '--stop', '--commit'], { reject: true });
  expect(readFileSync(`${repo.root}/file`, 'utf8')).toBe('both\n');
});

test('a plain shell that is asked to settle a conflict runs no part of a file’s name', async ({ repo }) => {
  const worktree = await repo.run('demo');
  await repo.agency(['stop', 'demo']);
  const name = "a\\'; touch ran; '$(touch ran)\ntouch ran";
  writeFileSync(`${worktree}/${name}`, 'task\n');
  await commitInBase(repo, name, 'base\n');
  expect((await repo.agency(['sync', 'demo', '--ask'])).stderr).toContain('only shown there, and not run');
  await repo.agency(['send', 'demo', 'touch after'], { reject: true });
  await expect.poll(() => existsSync(`${worktree}/after`)).toBe(true);
  expect(existsSync(`${worktree}/ran`)).toBe(false);
});

test('a sync waits for the agent’s turn to end', async ({ repo }) => {
  const worktree = await repo.run('demo');
  await commitInBase(repo, 'file', 'base\n');
  await repo.call('task.hook', { worktree, event: 'working' });
  expect((await repo.agency(['sync', 'demo'])).stderr).toContain('its agent is at work');
  await repo.call('task.hook', { worktree, event: 'done' });
  expect((await repo.agency(['sync', 'demo'])).stdout).toBe('1 demo Synced');
});

test('a person’s own server shows with its port, and is a leftover only once its exec has gone', async ({
  scene,
  repo,
}) => {
  repo.configure('worktree.env = { PORT = "{port+1}" }');
  const worktree = await repo.run('demo');
  writeFileSync(`${worktree}/server.cjs`, SERVER);
  const terminal = honkInTerminal(scene, ['agency', 'exec', 'demo', '--', process.execPath, 'server.cjs'], {
    cwd: repo.root,
  });
  await terminal.shows('listening');
  await repo.agency(['stop', 'demo', '--leftovers'], { reject: true });
  const { port, ...task } = await statusOf(repo, 'demo');
  expect(task).toMatchObject({ ports: [port + 1], leftovers: 0, uncommitted: 1 });
  expect(task.memory_bytes).toBeGreaterThan(0);
  expect((await repo.agency(['rm', 'demo', '--leftovers'])).stderr).toContain('you started it yourself');
  terminal.type('\x03');
  expect(await terminal.exited).toBe(130);

  await repo.agency(['exec', 'demo', '--', 'sh', '-c', `'${process.execPath}' server.cjs >/dev/null 2>&1 &`]);
  await expect
    .poll(async () => (await repo.agency(['status'])).stdout)
    .toContain(`[left running: port ${port + 1}]`);
  const refused = await factsOf(repo, 'merge', 'demo');
  expect(refused.refusal.facts.obstacles.map(({ kind }) => kind)).toEqual(['leftovers', 'uncommitted']);
  await repo.agency(['merge', 'demo', '--leftovers', '--commit'], { reject: true });
  expect(await statusOf(repo, 'demo')).toMatchObject({ status: 'merged', ports: [], memory_bytes: 0 });
});

test('exec passes on input, output and every kind of ending', async ({ scene, repo }) => {
  const worktree = await repo.run('demo');
  const exec = (words, options) => repo.agency(['exec', 'demo', ...words], options);
  expect((await exec(['--', 'cat'], { stdin: 'pipe', input: 'typed' })).stdout).toBe('typed');
  expect((await exec(['--', 'sh', '-c', 'kill -9 $$'])).exitCode).toBe(137);
  expect(await exec(['--', 'no-such-program'])).toMatchObject({
    exitCode: 127,
    stderr: 'exec failed: no-such-program was not found',
  });
  const { stdout } = await exec([
    '--json',
    '--',
    'sh',
    '-c',
    'echo "$1"; echo oh >&2; exit 3',
    'sh',
    '--json',
  ]);
  expect(JSON.parse(stdout).facts).toMatchObject({ exit_code: 3, stdout: '--json\n', stderr: 'oh\n' });

  const shell = honkInTerminal(scene, ['agency', 'exec', 'demo'], {
    cwd: repo.root,
    env: { SHELL: '/bin/sh' },
    cols: 200,
  });
  shell.type('echo "in $PWD"; exit 4\r');
  await shell.shows(`in ${worktree}`);
  expect(await shell.exited).toBe(4);
});

test('a check shows its output as it comes, holds up no other task, and ends with its client', async ({
  scene,
  repo,
}) => {
  repo.configure(`worktree.check = 'echo testing; trap "touch ~/ended" TERM; sleep 600 & wait'`);
  writeFileSync(`${await repo.run('demo')}/new`, '');
  const terminal = honkInTerminal(scene, ['agency', 'merge', 'demo', '--stop', '--commit'], {
    cwd: repo.root,
  });
  await terminal.shows('Stopping its agent…\nCommitting its work…\nRunning the check…\ntesting');
  await repo.run('other');
  terminal.type('\x03');
  await expect.poll(() => existsSync(`${scene.home}/ended`)).toBe(true);
  expect(await statusOf(repo, 'demo')).toMatchObject({ status: 'stopped', ahead: 1, uncommitted: 0 });
});

test('a squash’s message can be edited', async ({ repo }) => {
  writeFileSync(`${await repo.run('fix-login')}/new`, '');
  const merge = (editor) =>
    repo.agency(['merge', '1', '--stop', '--commit', '--squash', '--edit'], { env: { GIT_EDITOR: editor } });
  expect((await merge(': >')).stderr).toContain('the message is empty');
  expect(await repo.statusOf('fix-login')).not.toBe('stopped');
  await merge('sed -i.old s/login/sign-in/');
  expect(await repo.git(repo.root, 'log', '-1', '--format=%B')).toBe('Fix sign-in\n');
});

test('diff takes paths, and pages only what outgrows the terminal', async ({ scene, repo }) => {
  const worktree = await repo.run('demo');
  mkdirSync(`${worktree}/src`);
  writeFileSync(`${worktree}/src/long.txt`, 'line\n'.repeat(50_000));
  writeFileSync(`${worktree}/short.txt`, 'brief\n');
  const statOf = async (paths, cwd = repo.root) =>
    (await repo.agency(['diff', 'demo', '--stat', ...paths], { cwd })).stdout.split(/\s+/)[1];
  expect(await statOf(['src'])).toBe('src/long.txt');
  expect(await statOf([`${worktree}/short.txt`])).toBe('short.txt');
  expect(await statOf(['.'], `${worktree}/src`)).toBe('src/long.txt');
  expect(await repo.agency(['diff', 'demo', '../x'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('outside the repository'),
  });

  const diff = (path) =>
    honkInTerminal(scene, ['agency', 'diff', 'demo', path], {
      cwd: repo.root,
      env: { PAGER: 'echo paged; head -n 7' },
    });
  const [short, long] = [diff('short.txt'), diff('src')];
  expect([await short.exited, await long.exited]).toEqual([0, 0]);
  expect(short.text()).toMatch(/^diff --git.*\+brief$/s);
  expect(long.text()).toMatch(/^paged\ndiff --git.*@@\n\+line$/s);
});

test('words after -- go to the agent at every start, and stray ones are refused', async ({ repo }) => {
  repo.configure(
    `[agents.echo]\ncommand = ["sh", "-c", 'printf "<%s>" "$@"; exec sh', "sh"]\nprompt = ["{prompt}"]\nresume = ["again"]`,
  );
  const logs = async () => (await repo.agency(['logs', 'demo'])).stdout;
  await repo.agency(['run', 'demo', '--agent', 'echo', '--prompt', 'Go', '--', '--json', 'a b', '1.10'], {
    reject: true,
  });
  await expect.poll(logs).toContain('<--json><a b><1.10><Go>');
  await repo.call('task.restart', { task: { slug: 'demo' } });
  await expect.poll(logs).toContain('<--json><a b><1.10><again>');
  expect(await repo.agency(['new', 'other', '--prompt', 'Fix', 'it'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('too many arguments: it'),
  });
});
