import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { isAlive } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

const TASK = { slug: 'feat', title: 'A feature', base_branch: 'main', agent: 'fake' };
const refused = (promise) =>
  promise.then(
    () => 'not refused',
    ({ code, message }) => `${code} ${message}`,
  );

test('the RPC flow: new, start, attach, input, read, resize, detach', async ({ repo }) => {
  await repo.agency(['daemon', 'start']);
  const { stdout } = await execa('curl', [
    '-s',
    '--unix-socket',
    repo.socket,
    'localhost',
    '-d',
    '{"jsonrpc":"2.0","id":1,"method":"daemon.status","params":null}',
  ]);
  expect(JSON.parse(stdout).result).toMatchObject({ socket_path: repo.socket });
  expect(statSync(repo.socket).mode & 0o777).toBe(0o600);

  expect(await repo.call('task.new', { ...TASK, body: null })).toEqual({
    id: 1,
    slug: 'feat',
    title: 'A feature',
    status: 'draft',
  });
  const target = { task: { id: 1, slug: null }, rows: 24, cols: 80 };
  expect(await refused(repo.call('pty.attach', target))).toBe(
    '-32010 cannot attach: task is not running (status: Draft)',
  );
  expect(await repo.call('task.start', target)).toMatchObject({ status: 'running' });
  expect(await refused(repo.call('task.start', target))).toBe(
    '-32004 invalid transition: Running -> Running',
  );

  const id = await repo.call('pty.attach', target);
  expect(await refused(repo.call('pty.attach', target))).toBe('-32010 session already attached');
  await repo.call('pty.resize', { ...id, rows: 30, cols: 99 });
  await repo.call('pty.input', { ...id, data: 'echo é€😀$(stty size)\n' });
  let output = '';
  while (!output.includes('é€😀30 99')) {
    output += (await repo.call('pty.read', { ...id, max_bytes: 3, wait_ms: 1000 })).data;
  }
  expect(output).not.toContain('\ufffd');

  expect([await repo.call('pty.detach', id), await repo.call('pty.detach', id)]).toEqual([true, true]);
  const afterwards = ['pty.read', 'pty.input', 'pty.resize'].map((method) =>
    refused(repo.call(method, { ...target, ...id, data: 'x' })),
  );
  expect(await Promise.all(afterwards)).toEqual(
    [-32011, -32012, -32013].map((code) => `${code} invalid attachment`),
  );

  const again = await repo.call('pty.attach', target);
  await repo.call('pty.input', { ...again, data: 'exit\n' });
  await until(async () => (await repo.call('pty.read', { ...again, wait_ms: 1000 })).eof);
  expect(await repo.statusOf('feat')).toBe('completed');
});

test('each kind of mistake has its code', async ({ scene, repo }) => {
  await repo.git(repo.root, 'branch', 'gone');
  await repo.agency(['new', 'feat', '--base-branch', 'gone']);
  await repo.git(repo.root, 'branch', '-D', 'gone');
  for (const [method, params, expected] of [
    ['task.start', { task: { id: 9 } }, /^-32001 task not found/],
    ['task.new', { ...TASK, project_root: scene.home }, /^-32002/],
    ['task.start', { task: { slug: 'feat' } }, /^-32003 base branch not found/],
    ['task.new', { ...TASK, slug: '../escape' }, /^-32602 slug/],
    ['task.new', { ...TASK, agent: 'hal' }, /^-32602 .*claude-code/],
    ['task.new', TASK, /^-32602 .*taken by 1-feat/],
    ['task.new', { ...TASK, slug: 'other', base_branch: 'gone' }, /^-32003 base branch not found/],
    ['task.new', { ...TASK, slug: 'other', body: 'x'.repeat(2 ** 20) }, /^-32602 .*1 MiB/],
    ['task.new', { ...TASK, body: 'x'.repeat(9 * 2 ** 20) }, /^-32600 .*8 MiB/],
    ['pty.tick', {}, /^-32601/],
  ]) {
    expect(await refused(repo.call(method, params))).toMatch(expected);
  }
  await expect(repo.call('task.stop', { task: { slug: 'feat' } })).rejects.toMatchObject({
    code: -32004,
    data: { kind: 'cannotStop', facts: { status: 'draft' } },
  });
  expect(await repo.agency(['attach', 'feat'])).toMatchObject({
    exitCode: 1,
    stderr: 'attach failed: cannot attach: task is not running (status: Draft)',
  });
  expect(await repo.agency(['status'], { env: { AGENCY_SOCKET: `/tmp/${'x'.repeat(110)}` } })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/too long.*AGENCY_SOCKET/),
  });
});

test('the CLI flow, with a real worktree and the caller’s environment', async ({ repo }) => {
  const output = async (args, options) => (await repo.agency(args, options)).stdout;
  expect(await output(['daemon', 'status'])).toBe('daemon: stopped');
  expect(await output(['init'])).toBe(`initialized .agency at ${repo.root}/.agency`);
  const hosts = await Promise.all([0, 1, 2].map(() => output(['daemon', 'start'])));
  expect([...new Set(hosts)]).toEqual([
    expect.stringMatching(/^daemon: running \(v[\d.]+, pid \d+, socket .*\)$/),
  ]);
  expect(await output(['new', 'feat', '--title', 'A feature', '--label', 'a', '--label', 'b'])).toBe(
    '1 feat A feature',
  );
  expect(await output(['start', '1'], { env: { MINE: 'here', ELECTRON_RUN_AS_NODE: '1' } })).toBe(
    '1 feat Running',
  );
  const worktree = await output(['path', 'feat']);
  expect(await output(['status'], { cwd: worktree })).toBe(
    'ID   SLUG                 STATUS     TITLE\n1    feat                 Running    A feature',
  );

  const attach = repo.agency(['attach', 'feat'], {
    stdin: 'pipe',
    env: { AGENCY_DETACH_KEYS: 'ctrl-p,ctrl-q' },
  });
  let seen = '';
  attach.stdout.on('data', (chunk) => {
    seen += chunk;
  });
  attach.stdin.write('echo "[$MINE|$ELECTRON_RUN_AS_NODE|$(git branch --show-current)]"\n');
  await until(() => seen.includes('[here||agency/1-feat]'));
  attach.stdin.write('\x10\x11');
  expect(await attach).toMatchObject({
    exitCode: 0,
    stderr: 'detached',
    stdout: expect.stringContaining('Attached. Detach: ctrl-p,ctrl-q'),
  });
  expect(JSON.parse(await output(['stop', 'feat', '--json'])).facts.status).toBe('stopped');
});

test('status is true, settings merge, and the watchdog knows the tasks', async ({ scene, repo }) => {
  const global = `${scene.home}/${process.platform === 'darwin' ? 'Library/Application Support' : '.config'}/agency`;
  mkdirSync(global, { recursive: true });
  writeFileSync(
    `${global}/config.toml`,
    'idle_timeout_secs = 999\n[agents.crash]\ncommand = ["sh", "-c", "exit 3"]',
  );
  repo.configure('idle_timeout_secs = 1');
  await repo.run('broken', 'crash');
  await repo.becomes('broken', 'failed');
  await repo.run('quiet');
  await repo.becomes('quiet', 'idle');
  await repo.attach('quiet').shows('$');

  const host = await repo.hostPid();
  const { processes } = (await scene.pty('show')).facts;
  if (!scene.env.HONK_SCOPE) {
    expect(processes.filter(({ tasks }) => tasks.includes('2-quiet')).map(({ name }) => name)).toEqual([
      'honk-sessions',
      'sh',
    ]);
  }
  expect((await scene.pty('clean', '--pid', host, '--force')).facts.skipped).toMatchObject([
    { reason: 'it is part of Honk' },
  ]);
});

test('after the host dies, a task starts again in its worktree', async ({ repo }) => {
  const worktree = await repo.run('feat');
  writeFileSync(`${worktree}/draft.txt`, 'work');
  const terminal = repo.attach('feat');
  await terminal.shows('$');
  const host = await repo.hostPid();
  process.kill(host, 'SIGKILL');
  expect([await terminal.exited, terminal.text()]).toEqual([
    1,
    expect.stringContaining('for tasks has gone'),
  ]);
  await until(async () => !(await isAlive(host)));
  expect((await repo.agency(['status'])).stdout).toContain('Stopped');
  expect((await repo.agency(['start', 'feat'])).stdout).toBe('1 feat Running');
  expect(readFileSync(`${worktree}/draft.txt`, 'utf8')).toBe('work');

  await repo.agency(['stop', 'feat']);
  rmSync(worktree, { recursive: true });
  expect((await repo.agency(['start', 'feat'])).stdout).toBe('1 feat Running');
});

test('rm loses no work without --force', async ({ repo }) => {
  const worktree = await repo.run('feat');
  const complaint = async () => (await repo.agency(['rm', 'feat'])).stderr;
  expect(await complaint()).toContain('running');
  await repo.agency(['stop', 'feat']);
  writeFileSync(`${worktree}/new.txt`, 'work');
  expect(await complaint()).toContain('uncommitted');
  await repo.git(worktree, 'checkout', '--detach');
  await repo.git(worktree, 'add', '.');
  await repo.git(worktree, 'commit', '-m', 'Work');
  expect(await complaint()).toContain('1 commit not merged into main');
  await repo.git(repo.root, 'merge', await repo.git(worktree, 'rev-parse', 'HEAD'));
  expect(await complaint()).toMatch(/^Its prompt and any commits are kept/);
  expect([existsSync(worktree), await repo.git(repo.root, 'branch', '--list', 'agency/*')]).toEqual([
    false,
    '',
  ]);

  writeFileSync(`${await repo.run('junk')}/junk.txt`, '');
  expect((await repo.agency(['rm', 'junk', '--force'])).exitCode).toBe(0);
});

test('an agent that ignores the hangup is killed only by force', async ({ scene, repo }) => {
  repo.configure(`[agents.deaf]\ncommand = ["sh", "-c", "trap '' HUP TERM; echo ready; exec sleep 60"]`);
  await repo.run('feat', 'deaf');
  const terminal = repo.attach('feat');
  await terminal.shows('ready');
  expect(await repo.agency(['daemon', 'stop'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/goes on running.*1-feat.*--force/),
  });
  await terminal.shows('its terminal is closed');
  expect((await repo.agency(['attach', 'feat'])).stderr).toContain('stop --force 1-feat');
  expect((await repo.agency(['stop', 'feat', '--force'])).stdout).toBe('1 feat Stopped');
  expect(scene.audit().map(({ signal, outcome }) => outcome ?? signal)).toEqual([
    'SIGTERM',
    'survived',
    'SIGKILL',
    'ended',
  ]);
});

test('an agent that is stopped when SIGTERM comes ends now, not at its next SIGCONT', async ({
  scene,
  repo,
}) => {
  // A hangup continues a stopped agent, so this one stops itself in answer to it.
  const script = "trap 'kill -STOP $$' HUP; trap exit TERM; echo ready; while :; do sleep 0.1; done";
  repo.configure(`[agents.pausing]\ncommand = ["sh", "-c", "${script}"]`);
  await repo.run('feat', 'pausing');
  await repo.attach('feat').shows('ready');
  expect((await repo.agency(['stop', 'feat'])).stdout).toBe('1 feat Stopped');
  expect(scene.audit().map(({ signal, outcome }) => outcome ?? signal)).toEqual(['SIGTERM', 'ended']);
});

test('task files edited by hand are read and kept, or refused by name', async ({ repo }) => {
  await repo.agency(['init']);
  const file = (name) => `${repo.root}/.agency/tasks/${name}.md`;
  writeFileSync(
    file('1-mine'),
    '\ufeff---\r\n# Mine\r\ntitle: 1.10\r\nbase_branch: main\r\nstatus: Draft\r\nagent: fake\r\nsession_id: null\r\ndue: friday\r\n---\r\n\r\nNotes\r\n---\r\nMore',
  );
  writeFileSync(file('2-typo'), '---\ntitle: a\nbase_branch: main\nstatus: done\nagent: fake\n---\n');
  writeFileSync(file('3-yaml'), '---\ntitle: a: b\n---\n');
  writeFileSync(file('4-huge'), 'x'.repeat(2 ** 20 + 1));
  const { stdout, stderr } = await repo.agency(['status']);
  expect(stdout).toMatch(/1 +mine +Draft +1\.10$/);
  expect(stderr).toMatch(/2-typo\.md: .*status.*\n.*3-yaml\.md: .*line 2.*\n.*4-huge\.md: .*1 MiB/);
  expect((await repo.agency(['start', 'typo'])).stderr).toMatch(/^start failed: \/.*2-typo\.md/);
  expect(JSON.parse((await repo.agency(['start', 'typo', '--json'])).stdout)).toMatchObject({
    summary: expect.stringMatching(/^start failed: rpc -32000: .*2-typo\.md/),
    facts: { rpc_code: -32000 },
  });
  expect((await repo.agency(['new', 'next'])).stdout).toBe('5 next next');
  const asWritten = readFileSync(file('1-mine'), 'utf8');
  await repo.agency(['start', 'mine']);
  expect(readFileSync(file('1-mine'), 'utf8')).toBe(asWritten);
  await repo.agency(['stop', 'mine']);
  expect(readFileSync(file('1-mine'), 'utf8')).toMatch(
    /# Mine\r\ntitle: 1\.10\r\n.*\r\nstatus: stopped\r\n.*\r\nsession_id: null\r\ndue: friday\r\n---\r\n\r\nNotes\r\n---\r\nMore$/,
  );
});

test('a failure that the host carries on from reaches its log', async ({ scene, repo }) => {
  const log = `${scene.state}/session-host.log`;
  await repo.run('fine');
  await until(() => readFileSync(log, 'utf8').includes('started 1-fine'));

  rmSync(`${repo.root}/.agency/logs.jsonl`);
  mkdirSync(`${repo.root}/.agency/logs.jsonl`);
  await repo.run('feat');
  expect(await repo.statusOf('feat')).toBe('running');
  await repo.agency(['daemon', 'stop']);
  expect(readFileSync(log, 'utf8')).toMatch(/could not log the status of 2-feat: EISDIR/);
  expect(statSync(log).mode & 0o777).toBe(0o600);
});

test('a host whose log cannot be written carries on', async ({ scene, repo }) => {
  mkdirSync(`${scene.state}/session-host.log`, { recursive: true });
  mkdirSync(`${repo.root}/.agency/logs.jsonl`);
  await repo.run('feat');
  await repo.attach('feat').shows('$');
  expect((await repo.agency(['daemon', 'stop'])).stdout).toBe('daemon: stopped');
});

test('a running task is safe from a second host, and reachable without its file', async ({ scene, repo }) => {
  await repo.run('feat');
  const env = { AGENCY_SOCKET: `${scene.home}/second.sock` };
  scene.onClose(() => repo.agency(['daemon', 'stop'], { env }));
  for (const verb of ['start', 'rm']) {
    expect((await repo.agency([verb, 'feat'], { env })).stderr).toContain('is still running');
  }

  rmSync(`${repo.root}/.agency/tasks/1-feat.md`);
  expect(await repo.statusOf('feat')).toBe('running');
  expect((await repo.agency(['stop', 'feat'])).stdout).toBe('1 feat Stopped');
});
