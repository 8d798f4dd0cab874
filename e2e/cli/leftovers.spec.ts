import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { answers, leftovers, startAgent, treeOf } from '../support/agent.ts';
import { freePort } from '../support/loopback.ts';
import { connectMcp } from '../support/mcp.ts';
import { isAlive } from '../support/scene.ts';
import { CURRENT, expectToMatchSchema } from '../support/schemas.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

const text = (scene, ...args) => scene.honk(['watchdog', 'leftovers', ...args.map(String)]);

async function leaveDevServer(scene) {
  const agent = await startAgent(scene);
  const server = await agent.devServer();
  await agent.quit();
  return server;
}

test('a taken port is traced to who left it, and freed only when asked', async ({ scene }) => {
  const agent = await startAgent(scene);
  const { pid, pids, port } = await agent.devServer();
  expect((await leftovers(scene, 'show')).facts).toMatchObject({
    leftovers: [],
    agents: [{ pid: agent.pid, name: 'claude', pids: [agent.pid, ...pids], ports: [port] }],
  });
  const refused = await leftovers(scene, 'clean', '--port', port);
  expect([refused.exitCode, refused.summary]).toEqual([
    30,
    expect.stringContaining(`it belongs to claude (PID ${agent.pid})`),
  ]);

  await agent.quit();
  const shown = await leftovers(scene, 'show', '--port', port);
  expectToMatchSchema('leftovers-show.v1.json', shown.facts, [CURRENT]);
  expect(shown.summary).toMatch(
    new RegExp(`^dev-server.cjs in ~/shop, left by claude, holds port ${port} and \\d+ MB$`),
  );
  expect(shown.facts.leftovers).toMatchObject([
    { pids, kind: 'job', action: 'manual', folder: agent.folder },
  ]);

  expect(await leftovers(scene, 'clean')).toMatchObject({
    exitCode: 0,
    changed: false,
    facts: { skipped: [{ pid }] },
  });
  expect((await leftovers(scene, 'clean', '--port', port, '--plan')).facts.ended).toMatchObject([
    { pids, success: false },
  ]);
  expect([await answers(port), scene.audit()]).toEqual([true, []]);

  const ended = await leftovers(scene, 'clean', '--port', port);
  expectToMatchSchema('leftovers-clean.v1.json', ended.facts, [CURRENT]);
  expect(ended).toMatchObject({
    exitCode: 0,
    facts: { ended: [{ pids, success: true }], freed_ports: [port] },
  });
  expect([await answers(port), await treeOf(...pids)]).toEqual([false, []]);
  expect((await text(scene, 'show')).stdout).toBe('Agents have left nothing running.');
  const again = await text(scene, 'clean', '--port', port);
  expect([again.exitCode, again.stdout]).toEqual([0, `Nothing to end.\nNothing listens on port ${port}.`]);
});

test('on a terminal it lists the tree and asks, and no means no', async ({ scene }) => {
  const { pids, port } = await leaveDevServer(scene);
  for (const answer of ['n', 'y']) {
    const terminal = honkInTerminal(scene, ['watchdog', 'leftovers', 'clean', '--all'], { cols: 120 });
    await terminal.shows('Go ahead?');
    for (const pid of pids) expect(terminal.text()).toContain(` ${pid} `);
    expect(terminal.text()).toContain(`Ends 2 processes, which frees port ${port} and`);
    terminal.type(`${answer}\r`);
    expect([await terminal.exited, await answers(port)]).toEqual([0, answer === 'n']);
  }
});

test('what is no leftover is named and left alone, and wrong flags are refused', async ({ scene }) => {
  const script = `require('net').createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port) })`;
  const own = scene.spawn(process.execPath, ['-e', script]);
  const port = Number(await own.nextLine());
  for (const command of ['clean', 'keep']) {
    for (const flags of [
      ['--port', port],
      ['--pid', own.pid],
    ]) {
      const { exitCode, stdout } = await text(scene, command, ...flags);
      expect([exitCode, stdout]).toEqual([
        30,
        expect.stringMatching(`node \\(PID ${own.pid}\\).*nothing shows that an agent left it`),
      ]);
    }
  }
  expect([await isAlive(own.pid), scene.audit()]).toEqual([true, []]);

  const wrong = [
    ['clean', '--all', '--force'],
    ['clean', '--all', '--pid', 5],
    ['show', '--port', 70_000],
    ['keep'],
  ];
  for (const args of wrong) expect((await leftovers(scene, ...args)).exitCode, args.join(' ')).toBe(2);
});

test('one that is kept is spared by --all until that is undone, and doctor names an idle pattern', async ({
  scene,
}) => {
  const { pid, port } = await leaveDevServer(scene);
  expect(await leftovers(scene, 'keep', '--port', port)).toMatchObject({ exitCode: 0, changed: true });
  expect(await leftovers(scene, 'clean', '--all')).toMatchObject({ exitCode: 0, changed: false });
  expect(await leftovers(scene, 'keep', '--pid', pid, '--undo')).toMatchObject({
    exitCode: 0,
    changed: true,
  });

  scene.settings('[leftovers]\nkeep = ["dev-server*", "postgress"]');
  const undone = await leftovers(scene, 'keep', '--pid', pid, '--undo');
  expect([undone.exitCode, undone.summary]).toEqual([30, expect.stringContaining('in leftovers.keep')]);
  const { checks } = JSON.parse((await scene.honk(['doctor', '--json'])).stdout).facts;
  expect(checks.find(({ name }) => name === 'leftovers')).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('matches "postgress" in leftovers.keep'),
  });

  scene.settings('[leftovers');
  expect((await leftovers(scene, 'clean', '--all')).exitCode).toBe(10);
  scene.settings('');
  await leftovers(scene, 'clean', '--all');
  expect(await answers(port)).toBe(false);
});

test('a survivor fails the command, whose next step forces just that one', async ({ scene }) => {
  const agent = await startAgent(scene);
  const root = await agent.job(`sh -c 'trap "" TERM; touch ready; exec sleep 600'; exit`);
  await until(() => existsSync(`${agent.folder}/ready`));
  await agent.quit();
  const [, survivor] = await treeOf(root);
  const { exitCode, next } = await leftovers(scene, 'clean', '--pid', root);
  expect([exitCode, next[0].run.slice(3)]).toEqual([30, ['clean', '--pid', String(survivor), '--force']]);
  expect((await scene.honk(next[0].run.slice(1))).exitCode).toBe(0);
  expect(await isAlive(survivor)).toBe(false);
});

test('ending one process says which of its descendants carry on', async ({ scene }) => {
  const { pid, pids, port } = await leaveDevServer(scene);
  const { summary, facts } = await scene.pty('clean', '--pid', pid);
  expect(summary).toContain('1 process that ran under it carries on');
  expect(facts.killed[0].carry_on).toMatchObject([{ pid: pids[1], ports: [port] }]);
  expect(await answers(port)).toBe(true);
});

test('1,300 leftovers in many projects fit two screens', async ({ scene }) => {
  needsPrivatePool();
  const agent = await startAgent(scene);
  const script = `for project in $(seq 13); do git init -q $project; cd $project
    for each in $(seq 100); do sleep $((600 + each % 10)) & done; cd ..; done; touch ready`;
  const spawner = await agent.job(script);
  await until(async () => existsSync(`${agent.folder}/ready`) && !(await isAlive(spawner)));
  await agent.quit();
  scene.onClose(() => leftovers(scene, 'clean', '--all'));

  const lines = (
    await scene.honk(['watchdog', 'leftovers', 'show'], { env: { COLUMNS: '80' } })
  ).stdout.split('\n');
  expect(lines[0]).toMatch(/^1300 leftovers in 13 projects hold \d+ MB\.$/);
  expect(lines.length).toBeLessThanOrEqual(48);
  expect(lines.filter((line) => line.includes('10 × sleep'))).toHaveLength(15);
  expect(lines.at(-1)).toBe('  honk watchdog leftovers clean --all --plan');
  expect(
    (await leftovers(scene, 'clean', '--all')).facts.ended.filter(({ success }) => success),
  ).toHaveLength(1300);
});

test('the daemon keeps the memory, serves it as metrics, and stores no secret', async ({ scene }) => {
  const metricsPort = await freePort(scene);
  scene.settings(`[integrations]\nmetrics_port = ${metricsPort}`);
  const agent = await startAgent(scene);
  const server = await agent.server('exec node -e "setInterval(() => {}, 9000)" hunter2');
  await scene.startDaemon('--scan-interval', 1);
  await scene.scans(2);
  await agent.quit();
  await scene.scans(2);

  const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  expect(metrics).toMatch(/^honk_leftovers\{action="clean"\} 1$[^]*^honk_leftover_memory_bytes \d{7,}$/m);
  expect((await leftovers(scene, 'clean')).facts.ended).toMatchObject([{ pid: server, success: true }]);
  const { stdout } = await scene.honk(['watchdog', 'history']);
  expect(stdout).toMatch(/memory of agents and leftovers peaked at \d+ MB, .*claude in ~\/shop/);
  expect(stdout).toContain(`Ended node (PID ${server})`);

  const files = readdirSync(scene.state).filter((name) => statSync(`${scene.state}/${name}`).isFile());
  for (const name of files) {
    expect(readFileSync(`${scene.state}/${name}`, 'latin1'), name).not.toMatch(/hunter2|the-agents-token/);
  }
});

test('an agent learns through MCP who has a port, and status has it in a line', async ({ scene }) => {
  const { pid, pids, port } = await leaveDevServer(scene);
  const { call } = await connectMcp(scene);
  const reply = await call('leftovers', { ports: [port] });
  expect(reply.summary).toBe(`Port ${port} is taken by PID ${pids[1]}, which is part of a leftover.`);
  expect(reply.data.leftovers).toMatchObject([
    { pid, left_by: 'claude', project: '~/shop', command: 'sh -c …' },
  ]);
  expect((await call('leftovers')).summary).toMatch(/^1 leftover, with port/);

  const { facts, next } = JSON.parse((await scene.honk(['status', '--json'])).stdout);
  expectToMatchSchema('status.v1.json', facts, [CURRENT]);
  expect(facts.lines.map(({ topic }) => topic)).toEqual(['Terminals', 'Leftovers', 'Hung apps', 'Tasks']);
  expect(facts.lines[1]).toMatchObject({ count: 1, summary: expect.stringContaining(`port ${port}`) });
  expect(next.map(({ run }) => run.join(' '))).toEqual(['honk watchdog leftovers show']);
  expect(await answers(port)).toBe(true);
});

test.describe('a task', () => {
  const STICKY = `require('fs').writeFileSync('server.pid', String(process.pid));
process.on('SIGHUP', () => {});
setInterval(() => {}, 60_000);`;
  // Like Codex, it gives its tool server none of the task's variables.
  const CODEX = `const { spawn } = require('child_process');
spawn(process.execPath, [__dirname + '/sticky.cjs'], { env: {} });`;

  test('whose agent strips its variables still has its tool server ended by stop', async ({
    scene,
    repo,
  }) => {
    writeFileSync(`${scene.home}/sticky.cjs`, STICKY);
    writeFileSync(`${scene.home}/codex`, CODEX);
    repo.configure(`[agents.mine]\ncommand = ["${process.execPath}", "${scene.home}/codex"]`);
    const file = `${await repo.run('demo', 'mine')}/server.pid`;
    const server = await until(() => existsSync(file) && Number(readFileSync(file, 'utf8')));
    await scene.adopt(server);

    const { exitCode, stderr } = await repo.agency(['stop', 'demo']);
    expect([exitCode, stderr, await isAlive(server)]).toEqual([
      0,
      expect.stringContaining('Ended 1 leftover'),
      false,
    ]);
  });

  test('that an agent started leaves its own server, which only --leftovers ends', async ({
    scene,
    repo,
  }) => {
    const caller = await startAgent(scene, 'claude', 'other');
    scene.env.CLAUDE_PID = String(caller.pid);
    const listen = `require('net').createServer().listen(0, function () { console.log(process.pid, this.address().port) })`;
    writeFileSync(`${scene.home}/serve.cjs`, `process.on('SIGHUP', () => {}); ${listen}`);
    repo.configure(`[agents.mine]\ncommand = ["sh", "-c", "node ~/serve.cjs >~/served & wait"]`);
    await repo.run('demo', 'mine');
    const file = `${scene.home}/served`;
    const [pid, port] = (await until(() => existsSync(file) && readFileSync(file, 'utf8')))
      .split(' ')
      .map(Number);
    await scene.adopt(pid);
    expect(await repo.call('task.leftovers', { task: { slug: 'demo' } })).toMatchObject([
      { pid, state: 'in_use' },
    ]);

    const stopped = await repo.agency(['stop', 'demo']);
    expect([stopped.exitCode, await answers(port)]).toEqual([1, true]);
    expect(stopped.stderr).toContain(`on port ${port}. End it with honk agency stop 1-demo --leftovers`);
    expect((await repo.agency(['rm', 'demo'])).stderr).toContain('Use --leftovers');
    expect((await repo.agency(['rm', 'demo', '--leftovers'])).exitCode).toBe(0);
    expect(await answers(port)).toBe(false);
  });
});
