import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { serveOnLoopback } from '../support/loopback.ts';
import { isAlive, isStopped } from '../support/scene.ts';
import { honkInTerminal, openTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { startTmux } from '../support/tmux.ts';
import { until } from '../support/until.ts';

// Each agent here leaks, and lacks just one proof of abandonment.
test.beforeEach(needsPrivatePool);

const LEAK = 'exec 11<>/dev/ptmx 12<>/dev/ptmx 13<>/dev/ptmx 14<>/dev/ptmx 15<>/dev/ptmx';
const HEADLESS = '</dev/null >/dev/null 2>&1';

/** Puts a program that only sleeps at this path, and returns the shell line that leaks and then becomes it. */
async function sleeper(scene, name = 'gemini') {
  const file = `${scene.home}/${name}`;
  mkdirSync(path.dirname(file), { recursive: true });
  await execa('cc', ['-xc', '-', '-o', file], {
    input: 'int pause(void); int main(void) { for (;;) pause(); }',
  });
  return `${LEAK}; exec '${file}'`;
}

const findings = async (scene) => (await scene.pty('show')).facts.suspected_leaks;

async function expectSpared(scene, words) {
  const [{ pid }] = await until(async () => {
    const found = await findings(scene);
    return found.length > 0 && found;
  });
  scene.ageTerminals();
  expect(await scene.pty('clean')).toMatchObject({
    exitCode: 0,
    facts: { killed: [], skipped: [{ pid, reason: expect.stringMatching(words) }] },
  });
  expect(await isAlive(pid)).toBe(true);
  return pid;
}

test('with every proof, the same agent is ended', async ({ scene }) => {
  scene.spawn('bash', ['-c', `${await sleeper(scene)} ${HEADLESS} 7</etc/passwd`]);
  await expect.poll(() => findings(scene)).toMatchObject([{ action: 'clean' }]);
  expect((await scene.pty('clean')).facts.freed_ptys).toBe(5);
});

for (const [situation, rest, words] of [
  ['backs off from a rate limit', `-p task ${HEADLESS}`, /one job \(-p\)/],
  ['was given a prompt and no terminal', `--yolo continue ${HEADLESS}`, /looks like a prompt/],
  ['writes a log', '</dev/null >agent.log 2>&1', /its output is a file/],
  ['is driven over its input', '>/dev/null 2>&1', /its input is a connection/],
  ['has a named pipe open', `${HEADLESS} 7<>fifo`, /a pipe open/],
  ['holds one end of a pipe', `${HEADLESS} 7< <(:)`, /a pipe open/],
]) {
  test(`a headless agent that ${situation}`, async ({ scene }) => {
    await execa('mkfifo', [`${scene.home}/fifo`]);
    scene.spawn('bash', ['-c', `${await sleeper(scene)} ${rest}`]);
    await expectSpared(scene, words);
  });
}

test('a headless agent that waits for its model', async ({ scene }) => {
  const model = await serveOnLoopback(scene, () => {});
  scene.spawn('bash', ['-c', `${await sleeper(scene)} ${HEADLESS} 7<>/dev/tcp/127.0.0.1/${model.port}`]);
  await expectSpared(scene, /waiting for its model/);
});

test('a headless agent that waits for a long background job', async ({ scene }) => {
  scene.settings('[pty]\nidle_after_secs = 1');
  const agent = await scene.abandoned('gemini', { masters: 6, quietJobs: 1 });
  await expectSpared(scene, new RegExp(`sleep \\(PID ${agent.children[0]}\\) runs under it`));
});

test('a headless agent that works, however lightly, inside its own process', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 6 });
  await agent.more({ tick: true });
  await expectSpared(scene, /using the CPU/);
  expect((await scene.pty('clean', '--plan')).facts.killed).toEqual([]);
});

test('an agent whose own pipe another process holds too', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 6 });
  const ownPipe = `$(find /proc/${agent.pid}/fd -lname 'pipe:*' | head -1)`;
  await scene.spawn('bash', ['-c', `exec 7<${ownPipe}; echo ready; exec sleep 600`]).nextLine();
  await expectSpared(scene, /a pipe open/);
});

test('an agent at a quiet prompt in an open terminal', async ({ scene }) => {
  openTerminal(scene, ['bash', '-c', await sleeper(scene)]);
  await expectSpared(scene, /it is in use: it is open in .*\/dev\/pts\/0/);
});

test('two agents in tmux are told apart by folder and pane', async ({ scene }) => {
  const line = await sleeper(scene);
  const tmux = await startTmux(scene, 'work');
  for (const folder of ['shop', 'blog']) {
    mkdirSync(`${scene.home}/${folder}`);
    await tmux('new-window', '-c', `${scene.home}/${folder}`, 'bash', '-c', line);
  }
  await expect
    .poll(async () =>
      (await findings(scene)).map(({ place, action_reason }) => [place, action_reason]).sort(),
    )
    .toEqual([
      ['~/blog, tmux pane work:2', 'it is in use: it is open in tmux pane work:2'],
      ['~/shop, tmux pane work:1', 'it is in use: it is open in tmux pane work:1'],
    ]);
  expect((await scene.honk(['watchdog', 'pty', 'show'])).stdout).toMatch(
    / gemini +~\/shop, tmux pane work:1/,
  );

  // A server that does not answer costs only the name.
  const server = Number(await tmux('display', '-p', '#{pid}'));
  process.kill(server, 'SIGSTOP');
  expect((await findings(scene))[0].place).toMatch(/tmux on \/dev\/pts/);
  process.kill(server, 'SIGCONT');
});

test('a tmux server inside a sandbox is not asked for its panes', async ({ scene }) => {
  const tmux = await startTmux(scene, 'confined', ['setpriv', '--no-new-privs']);
  await tmux('new-window', 'bash', '-c', await sleeper(scene));
  await expectSpared(scene, /it is open in tmux on \/dev\/pts/);
});

test('a desktop app, which has no terminal at all', async ({ scene }) => {
  scene.spawn('bash', ['-c', `${await sleeper(scene, 'Claude.app/Contents/MacOS/Claude')} ${HEADLESS}`]);
  await expectSpared(scene, /desktop app Claude\.app/);
});

test('a task’s agent, whatever becomes of the host’s file and of the host', async ({ scene, repo }) => {
  const command = ['bash', '-c', `trap '' HUP; ${await sleeper(scene)} ${HEADLESS}`];
  repo.configure(`[agents.leaky]\ncommand = ${JSON.stringify(command)}`);
  await repo.run('fix', 'leaky');
  const file = `${scene.state}/hosted-ptys.json`;
  rmSync(file);
  await scene.adopt(await expectSpared(scene, /part of task 1-fix$/));
  writeFileSync(file, JSON.stringify({ pid: 99_999, tasks: { '/dev/pts/0': '7-other' } }));
  await expectSpared(scene, /part of task 1-fix$/);

  const host = await repo.hostPid();
  process.kill(host, 'SIGKILL');
  await until(async () => !(await isAlive(host)));
  await expectSpared(scene, /part of task 1-fix$/);
});

test('a stopped agent is spared, and once named it ends now', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 6 });
  agent.kill('SIGSTOP');
  await until(() => isStopped(agent.pid));
  await expectSpared(scene, /it is stopped/);
  expect(await scene.pty('clean', '--pid', agent.pid)).toMatchObject({
    exitCode: 0,
    facts: { freed_ptys: 6 },
  });
});

test('a job that starts while the question is open is asked about', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 6 });
  const terminal = honkInTerminal(scene, ['watchdog', 'pty', 'clean', '--pid', `${agent.pid}`], {
    cols: 200,
  });
  await terminal.shows(/It may be in use[^]*Go ahead\?/);
  const { children } = await agent.more({ jobs: 1 });
  terminal.type('y\r');
  await terminal.shows(new RegExp(`PID ${children[0]}\\) would now end as well[^]*Go ahead\\?`));
  expect([await isAlive(children[0]), scene.audit()]).toEqual([true, []]);
  terminal.type('y\r');
  expect(await terminal.exited).toBe(0);
});
