// The programs that agents really leave behind, which share none of the fixtures' assumptions.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { answers, leftovers, startAgent, treeOf } from '../support/agent.ts';
import { startChromium } from '../support/chromium.ts';
import {
  expectLeftAlone,
  expectOneLeftover,
  listed,
  showToMonitor,
  untilWritten,
} from '../support/real-leftovers.ts';
import { isLinux, ROOT } from '../support/scene.ts';
import { expect, needsPrivatePool, needsProgram, test } from '../support/test.ts';

const OFFLINE_NPM = {
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  npm_config_registry: 'http://127.0.0.1:1',
  NO_COLOR: '1',
};
const MCP_SERVER = '@modelcontextprotocol/server-memory';
const STRANGER = 'nothing shows that an agent left it';
const MONITORING = [
  { how: 'without a monitor', watch: async () => {} },
  { how: 'with a monitor', watch: showToMonitor },
];

/** An agent whose project has one of this checkout's packages installed. */
async function startAgentWith(scene, dependency, command, scripts = {}) {
  const agent = await startAgent(scene, 'claude', 'shop', OFFLINE_NPM);
  const manifest = { name: 'shop', scripts, devDependencies: { [dependency]: '*' } };
  writeFileSync(path.join(agent.folder, 'package.json'), JSON.stringify(manifest));
  for (const file of [`node_modules/${dependency}`, `node_modules/.bin/${command}`]) {
    const link = path.join(agent.folder, file);
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(path.join(ROOT, file), link);
  }
  return agent;
}

test('`npm run dev` with Vite is one job, and ends whole by its port', async ({ scene }) => {
  const agent = await startAgentWith(scene, 'vite', 'vite', { dev: 'vite --host 127.0.0.1 --port 0' });
  const root = await agent.job('exec npm run dev');
  const [, printedPort] = await untilWritten(`${agent.folder}/job.log`, /127\.0\.0\.1:(\d+)\//);
  const port = Number(printedPort);
  await agent.quit();

  const job = await expectOneLeftover(scene, root);
  expect(job).toMatchObject({ kind: 'job', action: 'manual', agent: 'claude', command: 'npm run dev' });
  expect(job).toMatchObject({ ports: [port], folder: agent.folder, project: '~/shop' });
  expect(job.pids.length).toBeGreaterThan(1);
  expect(await answers(port)).toBe(true);

  const result = await leftovers(scene, 'clean', '--port', port, '--yes');
  expect(result.facts).toMatchObject({ ended: [{ pid: root, success: true }], freed_ports: [port] });
  expect(result.exitCode).toBe(0);
  expect(await treeOf(...job.pids)).toEqual([]);
  expect(await answers(port)).toBe(false);
});

test.describe('a published MCP server under npx', () => {
  test.beforeEach(() => isLinux && needsProgram('ss'));

  async function startServer(scene, { isSticky }) {
    const agent = await startAgentWith(scene, MCP_SERVER, 'mcp-server-memory');
    writeFileSync(`${agent.folder}/timer.cjs`, 'setInterval(() => {}, 60_000);');
    const variable = isSticky ? 'NODE_OPTIONS=--require=./timer.cjs' : '';
    const root = await agent.server(`exec env ${variable} npx ${MCP_SERVER} 2>server.log`);
    await untilWritten(`${agent.folder}/server.log`, /running on stdio/);
    await agent.adoptAll();
    return { agent, root, pids: await treeOf(root) };
  }

  test('is its agent’s, and goes with it', async ({ scene }) => {
    const { agent, root, pids } = await startServer(scene, { isSticky: false });
    const { facts } = await leftovers(scene, 'show');
    expect(facts.agents).toMatchObject([{ pid: agent.pid, pids: [agent.pid, ...pids] }]);
    await expectLeftAlone(scene, [[root, `it belongs to claude (PID ${agent.pid}), which is still running`]]);

    await agent.quit();
    await expect.poll(() => treeOf(...pids)).toEqual([]);
    expect(await listed(scene)).toEqual([]);
  });

  test('that outlives its input is `clean` once a monitor has seen it, wrappers and all', async ({
    scene,
  }) => {
    const { agent, root, pids } = await startServer(scene, { isSticky: true });
    await showToMonitor(scene);
    await agent.quit();

    const server = await expectOneLeftover(scene, root);
    expect(server).toMatchObject({ kind: 'tool_server', action: 'clean', pids });
    expect(server.command).toBe(`npm exec ${MCP_SERVER}`);
    expect(pids.length).toBeGreaterThan(1);

    const result = await leftovers(scene, 'clean', '--yes');
    expect(result).toMatchObject({ exitCode: 0, facts: { ended: [{ pid: root, pids, success: true }] } });
    expect(await treeOf(...pids)).toEqual([]);
  });

  test('that outlives its input unseen is `manual`, and ends only by name', async ({ scene }) => {
    const { agent, root, pids } = await startServer(scene, { isSticky: true });
    await agent.quit();

    const server = await expectOneLeftover(scene, root);
    expect(server).toMatchObject({ kind: 'tool_server', action: 'manual' });
    expect(server.reason).toContain('did not see it serve its agent');
    const plain = await leftovers(scene, 'clean', '--yes');
    expect(plain.facts.ended).toEqual([]);
    expect(await treeOf(root)).toEqual(pids);

    const named = await leftovers(scene, 'clean', '--pid', pids.at(-1), '--yes');
    expect(named).toMatchObject({ exitCode: 0, facts: { ended: [{ pid: root, success: true }] } });
    expect(await treeOf(...pids)).toEqual([]);
  });
});

test.describe('headless Chromium from Playwright', () => {
  test.beforeEach(() => needsProgram('chromium'));

  async function expectToEndWhole(scene, chromium, root) {
    expect(await chromium.crashHandlers()).not.toEqual([]);
    const job = await expectOneLeftover(scene, root);
    expect(job).toMatchObject({ kind: 'job', action: 'manual', agent: 'claude', project: '~/shop' });
    expect(job.pids).toContain(chromium.browser);

    const result = await leftovers(scene, 'clean', '--all', '--yes');
    expect(result).toMatchObject({ exitCode: 0, facts: { ended: [{ pid: root, success: true }] } });
    expect(await treeOf(...job.pids)).toEqual([]);
    // The crash handlers get no signal. They exit when their browser has.
    await expect.poll(chromium.processes).toEqual([]);
  }

  for (const { how, watch } of MONITORING) {
    test(`ends with the script that holds it, ${how}`, async ({ scene }) => {
      const agent = await startAgent(scene);
      const chromium = await startChromium(scene, agent);
      await watch(scene);
      await agent.quit();
      await expectToEndWhole(scene, chromium, chromium.script);
    });
  }

  test('on a debugging port outlives its killed script, and ends whole once seen', async ({ scene }) => {
    const agent = await startAgent(scene);
    const chromium = await startChromium(scene, agent, { way: 'connect' });
    await showToMonitor(scene);
    await agent.quit();
    await chromium.killScript();
    await expectToEndWhole(scene, chromium, chromium.browser);
  });

  test('that nobody saw is told from a person’s own, though it has wiped its marks', async ({ scene }) => {
    const agent = await startAgent(scene);
    const person = { job: (command) => scene.spawn('sh', ['-c', command]).pid };
    const chromium = await startChromium(scene, agent, { way: 'connect' });
    const own = await startChromium(scene, person, { way: 'connect' });
    await agent.quit();
    await chromium.killScript();
    await own.killScript();
    expect(readFileSync(`/proc/${chromium.browser}/environ`, 'utf8')).not.toContain('CLAUDE_PID');

    await expectToEndWhole(scene, chromium, chromium.browser);
    await expectLeftAlone(scene, [[own.browser, STRANGER]]);
  });

  test('on its usual pipe goes with its killed script', async ({ scene }) => {
    const agent = await startAgent(scene);
    const chromium = await startChromium(scene, agent);
    await agent.quit();
    await chromium.killScript();
    await expect.poll(chromium.processes).toEqual([]);
    expect(await listed(scene)).toEqual([]);
  });
});

// Its title overwrites its environment, marks and all, and it has no crash handler to keep a copy.
test.describe('Chromium’s headless shell, once its script is killed,', () => {
  const WISH = { program: 'chromium-headless-shell', way: 'connect' };
  test.beforeEach(() => needsProgram(WISH.program));

  test('is listed and ends whole if a monitor has seen it', async ({ scene }) => {
    const agent = await startAgent(scene);
    const shell = await startChromium(scene, agent, WISH);
    await showToMonitor(scene);
    await agent.quit();
    await shell.killScript();

    expect(await expectOneLeftover(scene, shell.browser)).toMatchObject({
      action: 'manual',
      agent: 'claude',
    });
    const result = await leftovers(scene, 'clean', '--all', '--yes');
    expect(result).toMatchObject({ exitCode: 0, facts: { ended: [{ pid: shell.browser, success: true }] } });
    expect(await shell.processes()).toEqual([]);
  });

  test('cannot be told from a person’s own if none has', async ({ scene }) => {
    const agent = await startAgent(scene);
    const shell = await startChromium(scene, agent, WISH);
    await agent.quit();
    await shell.killScript();
    await expectLeftAlone(scene, [[shell.browser, STRANGER]]);
  });
});

for (const { how, watch } of MONITORING) {
  test(`the agent’s tmux and a person’s jobs from it are left alone, ${how}`, async ({ scene }) => {
    needsProgram('tmux');
    const agent = await startAgent(scene);
    const socket = `${scene.home}/tmux`;
    const tmux = (...args) => execa('tmux', ['-S', socket, ...args], { env: scene.env, extendEnv: false });
    const pidIn = async (file) => {
      const [, pid] = await untilWritten(`${agent.folder}/${file}`, /^(\d+)\s/);
      await scene.adopt(Number(pid));
      return Number(pid);
    };
    await agent.job(`tmux -S ${socket} -f /dev/null new-session -d -P -F '#{pid}' bash --norc >server`);
    const server = await pidIn('server');

    const sleeper = (file) => `sh -c 'echo $$ $CLAUDE_PID >${file}; exec sleep 600'`;
    await tmux('send-keys', `setsid -f ${sleeper('detached')} <&- >&- 2>&-; ${sleeper('inside')}`, 'Enter');
    const detached = await pidIn('detached');
    const inside = await pidIn('inside');
    // The trap is real only if tmux has handed the agent's mark on.
    expect(readFileSync(`${agent.folder}/detached`, 'utf8')).toBe(`${detached} ${agent.pid}\n`);
    await watch(scene);
    await agent.quit();

    await expectLeftAlone(scene, [
      [server, 'it is a program that people work in'],
      [inside, `it belongs to tmux (PID ${server}), which is still running`],
      [detached, STRANGER],
    ]);
  });
}

test('ssh-agent is left alone, detached or under a shell', async ({ scene }) => {
  needsProgram('ssh-agent');
  needsPrivatePool(); // It hides its folder, so HONK_SCOPE would spare it whatever the rules said.
  const agent = await startAgent(scene);
  const pidIn = async (file) => {
    const [, pid] = await untilWritten(`${agent.folder}/${file}`, /Agent pid (\d+);/);
    await scene.adopt(Number(pid));
    return Number(pid);
  };
  await agent.job(`ssh-agent -s -a ${scene.home}/detached-keys >detached`);
  const detached = await pidIn('detached');
  const shell = await agent.job(`ssh-agent -s -D -a ${scene.home}/held-keys >held; exit`);
  const held = await pidIn('held');
  await showToMonitor(scene);
  await agent.quit();

  await expectLeftAlone(scene, [
    // It lets nobody read its environment, so its marks are unknown.
    [detached, STRANGER],
    [held, 'it is a helper that other programs share'],
    [shell, `it runs together with ssh-agent (PID ${held}), a helper that other programs share`],
  ]);
});
