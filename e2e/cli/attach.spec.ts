import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { startMeasuredHost } from '../support/host-memory.ts';
import { HONK } from '../support/scene.ts';
import { openTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

async function attached(repo, options) {
  const terminal = repo.attach('feat', options);
  await terminal.shows(options?.shows ?? /\$ ?$/);
  return terminal;
}

async function detach(terminal, key = '\x11') {
  terminal.type(key);
  expect(await terminal.exited).toBe(0);
}

test('every encoding of the key detaches, and in a paste it is text', async ({ repo }) => {
  await repo.run('feat');
  for (const key of ['\x11', '\x1b[113;133u', '\x1b[27;5;113~']) await detach(await attached(repo), key);
  const terminal = await attached(repo);
  terminal.type('stty raw -echo; echo "go"ing; head -c 13 | od -An -c\r');
  await terminal.shows('going');
  terminal.type('\x1b[200~\x11\x1b[201~');
  await terminal.shows(/~ +021 +033/);
});

for (const [program, command, shows] of [
  ['vim', "vim -u NONE -N -c 'set mouse=a ttymouse=sgr number' notes", /1 line 0/],
  ['less', 'LESS= less notes', /^line 0/],
]) {
  test(`re-attaching at the same size repaints ${program} and restores its modes`, async ({ repo }) => {
    writeFileSync(
      `${await repo.run('feat')}/notes`,
      Array.from({ length: 99 }, (_, line) => `line ${line} ✓\n`).join(''),
    );
    const first = await attached(repo);
    first.type(`${command}\r`);
    await first.shows(shows);
    first.type('G');
    await first.shows(/line 98 ✓/);
    const state = ({ screen, text }) => ({
      text: text(),
      modes: { ...screen.modes },
      screen: screen.buffer.active.type,
      cursor: [screen.buffer.active.cursorX, screen.buffer.active.cursorY],
    });
    const second = repo.attach('feat', { flags: ['--force'] });
    const before = await until(() => first.screen.buffer.active.type === 'alternate' && state(first));
    await second.shows(/line 98 ✓/);
    await expect.poll(() => state(second)).toEqual(before);
    expect([await first.exited, first.text()]).toEqual([0, expect.stringContaining('took over')]);
  });
}

for (const [how, leave] of Object.entries({
  'the key': ({ terminal }) => terminal.type('\x11'),
  SIGTERM: ({ pid }) => process.kill(pid, 'SIGTERM'),
  'the agent’s exit': ({ terminal }) => terminal.type('exit\r'),
  'the host’s death': async ({ repo }) => process.kill(await repo.hostPid(), 'SIGKILL'),
})) {
  test(`leaving by ${how} gives the terminal back sane`, async ({ scene, repo }) => {
    await repo.run('feat');
    const script =
      'before=$(stty -g); sh -c \'echo $$ > "$HOME/pid"; exec "$@"\' sh "$@"; [ "$before" = "$(stty -g)" ] && echo same tty';
    const terminal = openTerminal(
      scene,
      ['sh', '-c', script, 'sh', process.execPath, HONK, 'agency', 'attach', 'feat'],
      { cwd: repo.root },
    );
    const pristine = { ...terminal.screen.modes };
    await terminal.shows(/\$ ?$/);
    terminal.type(
      "printf '\\033[?1049h\\033[?1;1003;1004;1006;2004h\\033[?25l\\033[>1u\\033[>4;2m\\033=%s' wild$?\r",
    );
    await terminal.shows('wild0');
    const mark = terminal.raw.length;
    await leave({ terminal, repo, pid: Number(readFileSync(`${scene.home}/pid`, 'utf8')) });
    await terminal.exited;
    expect([{ ...terminal.screen.modes }, terminal.screen.buffer.active.type]).toEqual([pristine, 'normal']);
    for (const reset of ['\x1b[?25h', '\x1b[<99u', '\x1b[>4;0m', 'same tty']) {
      expect(terminal.raw.slice(mark)).toContain(reset);
    }
  });
}

test('a detach leaves nothing of a footer below the cursor for the shell to write over', async ({ repo }) => {
  const draw = String.raw`printf '> input\\nthe first line of a footer\\nthe second\\033[2A'; exec cat`;
  repo.configure(`[agents.boxed]\ncommand = ["sh", "-c", "${draw}"]`);
  await repo.run('feat', 'boxed');
  const terminal = await attached(repo, { shows: 'the second' });
  await detach(terminal);
  expect(terminal.text()).toMatch(/> input\ndetached$/);
});

test('a cursor query gets one answer, attached or not, and is never replayed', async ({ repo }) => {
  repo.configure(
    `[agents.asker]\ncommand = ["sh", "-c", "stty raw -echo; printf '\\\\033[6n'; head -c 6 > detached; echo ready; head -c 1 > key; printf '\\\\033[6nasked'; exec cat > attached"]`,
  );
  const worktree = await repo.run('feat', 'asker');
  const terminal = await attached(repo, { shows: 'ready' });
  terminal.type('k');
  await terminal.shows('asked');
  await detach(terminal);
  (await attached(repo, { shows: 'asked' })).type('end');
  const read = (name) => readFileSync(`${worktree}/${name}`, 'utf8');
  await expect
    .poll(() => [read('detached'), read('key'), read('attached')])
    .toEqual(['\x1b[1;1R', 'k', '\x1b[2;6Rend']);
});

test('a client that dies or stops reading keeps nothing, and stalls nobody', async ({ scene, repo }) => {
  const hostMemory = await startMeasuredHost(scene, repo);
  await repo.run('feat');
  await repo.run('other');
  const dying = await attached(repo);
  dying.child.kill('SIGKILL');
  await dying.exited;

  const frozen = await attached(repo);
  const before = await hostMemory();
  expect((await repo.agency(['attach', 'feat'])).stderr).toContain('already attached');
  frozen.type(`echo "go"ing; read x; yes ${'y'.repeat(70)} | head -c 150000000; echo "flood"ed\r`);
  await frozen.shows('going');
  frozen.type('\r');
  await frozen.shows(/^y{70}$/m);
  frozen.child.kill('SIGSTOP');
  const other = repo.attach('other');
  await other.shows('$');
  other.type('echo $((6 * 7))\r');
  await other.shows('42');

  // It is refused until the frozen client has gone stale.
  const id = await until(() =>
    repo.call('pty.attach', { task: { id: 1 }, rows: 0, cols: 0 }).catch(() => null),
  );
  await until(async () => (await repo.call('pty.read', { ...id, wait_ms: 1000 })).data.includes('flooded'));
  const after = await hostMemory();
  // A full history and one client's backlog come to about half of this.
  expect(after.kept - before.kept).toBeLessThan(45e6);
  expect(after.resident).toBeLessThan(200e6);
});

test('a 1 MiB paste arrives whole, and so does a split character', async ({ repo }) => {
  const worktree = await repo.run('feat');
  const paste = `\x1b[200~${'é€\x11😀 line\r'.repeat(2 ** 16)}\x1b[201~`;
  const terminal = await attached(repo);
  terminal.type(
    `stty raw -echo; echo "go"ing; head -c ${Buffer.byteLength(paste)} > pasted; printf 'half\\342\\202'; head -c 1 >/dev/null; printf '\\254!'\r`,
  );
  await terminal.shows('going');
  terminal.type(paste);
  await terminal.shows(/ half$/);
  terminal.type('x');
  await terminal.shows('half€!');
  const digest = (data) => createHash('sha256').update(data).digest('hex');
  expect(digest(readFileSync(`${worktree}/pasted`))).toBe(digest(paste));
});

test('the size follows the terminal, and is 24x80 when it has none', async ({ repo }) => {
  await repo.run('feat');
  const terminal = await attached(repo, { cols: 100, rows: 30 });
  terminal.type('while [ "$(stty size)" != "33 111" ]; do :; done; echo "re"sized\r');
  terminal.child.resize(111, 33);
  await terminal.shows('resized');
  await detach(terminal);
  const piped = repo.agency(['attach', 'feat'], { stdin: 'pipe' });
  piped.stdin.write('stty size; exit\n');
  expect((await piped).stdout).toContain('24 80');
});

test('500 cycles leave the pool and the host’s descriptors as they were', async ({ repo }) => {
  needsPrivatePool();
  test.slow();
  repo.configure(
    '[agents.brief]\ncommand = ["true"]\n[agents.absent]\ncommand = ["no-such-program"]\n[agents.unrunnable]\ncommand = ["./bad"]',
  );
  writeFileSync(`${await repo.run('unrunnable')}/bad`, '#!/no/such/interpreter\n', { mode: 0o755 });
  await repo.agency(['stop', 'unrunnable']);
  const file = `${repo.root}/.agency/tasks/1-unrunnable.md`;
  writeFileSync(file, readFileSync(file, 'utf8').replace('fake', 'unrunnable'));
  for (const agent of ['brief', 'absent', 'fake']) await repo.agency(['new', agent, '--agent', agent]);
  const host = await repo.hostPid();
  const held = () => [readdirSync('/dev/pts').length, readdirSync(`/proc/${host}/fd`).length];
  const start = (slug) => repo.call('task.start', { task: { slug } });
  const cycle = () =>
    Promise.all([
      start('brief').then(() => repo.becomes('brief', 'completed')),
      start('unrunnable').then(() => repo.becomes('unrunnable', 'failed')),
      start('fake').then(() => repo.call('task.stop', { task: { slug: 'fake' } })),
      expect(start('absent')).rejects.toThrow('no-such-program was not found'),
    ]);
  await cycle();
  const [, descriptors] = held();
  for (let round = 0; round < 170; round++) await cycle();
  await expect.poll(() => held()[0]).toBe(1);
  await expect.poll(() => held()[1]).toBeLessThanOrEqual(descriptors);
});

test('git inherits no master, and a full pool is named', async ({ scene, repo }) => {
  needsPrivatePool();
  await repo.run('feat');
  writeFileSync(
    `${repo.root}/.git/hooks/post-checkout`,
    `#!/bin/sh\nls -l /proc/$$/fd /proc/$PPID/fd > ${scene.home}/inherited`,
    { mode: 0o755 },
  );
  const worktree = await repo.run('second');
  expect(readFileSync(`${scene.home}/inherited`, 'utf8')).toMatch(/^(?![^]*ptmx)[^]*post-checkout/);
  await repo.agency(['attach', 'second'], { stdin: undefined, input: 'ls -l /proc/$$/fd > fds; exit\n' });
  await repo.becomes('second', 'completed');
  expect(readFileSync(`${worktree}/fds`, 'utf8')).not.toContain('ptmx');

  await scene.holder('hog', { masters: 510 });
  expect((await repo.agency(['start', 'second'])).stderr).toContain(
    'every terminal that this computer allows is in use',
  );
});
