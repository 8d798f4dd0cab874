import { writeFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { createStateFolder, stateFile } from '../../../system/paths.ts';
import { AgentMachine, DESERTED, marksOf, useStateFolder } from '../../../testing/agents.ts';
import { setKept } from './keep-list.ts';

let machine;
beforeEach(() => {
  useStateFolder();
  machine = new AgentMachine();
});

const only = async (settings, policy) => {
  const { leftovers } = await machine.report(settings, policy);
  expect(leftovers).toHaveLength(1);
  return leftovers[0];
};

/** A wrapper and its server, seen under an agent that has quit. `change` happens just before they are seen. */
async function stranded(name = 'claude', change = () => {}) {
  const agent = machine.run(name);
  const wrapper = machine.server(agent, 'sh -c docs-mcp');
  const server = machine.child(wrapper, 'docs-mcp');
  change(server, wrapper, agent);
  await machine.watch();
  machine.quit(agent);
  return { wrapper, server };
}

describe('a tool server', () => {
  test.each(['claude', 'gemini', 'codex'])('that was seen to serve %s is clean', async (name) => {
    await stranded(name);
    expect(await only()).toMatchObject({ kind: 'tool_server', action: 'clean', agent: name });
  });

  test.each([
    [
      'a member took its input from the server',
      (server, wrapper) => Object.assign(server, { streams: { feeders: [wrapper.pid] } }),
      'may be a job',
    ],
    [
      'a member has another program connected to its Unix socket',
      (server) => Object.assign(server, { sockets: { hasLocalClient: true } }),
      'Unix socket',
    ],
    [
      'a member started long after its wrapper',
      (server) => Object.assign(server, { ageSecs: 60 }),
      'may be a job',
    ],
    [
      'the server has run a job on its own input',
      (server) => machine.child(server, 'migrate'),
      'may be a job',
    ],
    [
      'a member leads a session',
      (server) => Object.assign(server, { leadsSession: true }),
      'apart from any terminal',
    ],
    [
      'a member has a connection',
      (server) => Object.assign(server, { sockets: { connections: [40000] } }),
      'connection open',
    ],
    [
      'a member’s connections cannot be read',
      (server) => Object.assign(server, { sockets: null }),
      'cannot read',
    ],
    [
      'its environment was cleared',
      (server, wrapper) => [server, wrapper].map((each) => Object.assign(each, { marks: {} })),
      'environment',
    ],
  ])('is manual when %s', async (_, change, reason) => {
    await stranded('claude', change);
    expect(await only()).toMatchObject({
      kind: 'tool_server',
      action: 'manual',
      reason: expect.stringContaining(reason),
    });
  });

  test('whose job has outlived it leaves that job manual', async () => {
    const agent = machine.run('claude');
    const server = machine.server(agent, 'python3 docs.py');
    machine.child(server, 'sh -c migrate');
    await machine.watch();
    machine.quit(agent);
    machine.quit(server);
    expect((await only()).action).toBe('manual');
  });

  test('is manual with a reader at its output, or with a child that nobody saw', async () => {
    const { server } = await stranded();
    server.streams = { stdin: 'deserted' };
    expect((await only()).reason).toContain('may still have someone');
    server.streams = DESERTED;
    machine.child(server, 'migrate');
    expect(await only()).toMatchObject({ action: 'manual', reason: expect.stringContaining('migrate') });
  });

  test('is manual when it was never seen, or its agent does not mark its commands', async () => {
    await stranded('aider');
    const agent = machine.run('claude');
    machine.server(agent);
    machine.quit(agent);
    const { leftovers } = await machine.report();
    expect(leftovers.map(({ kind, action }) => `${kind} ${action}`)).toEqual(
      Array(2).fill('tool_server manual'),
    );
  });

  test('is a job when any member has the mark of a command', async () => {
    await stranded('codex', (server, _, agent) => Object.assign(server, { marks: marksOf(agent, true) }));
    expect(await only()).toMatchObject({ kind: 'job', action: 'manual' });
  });
});

describe('a tree is no leftover when it holds', () => {
  test.each([
    ['tmux new', 'a program that people work in'],
    ['codex exec', 'a running agent'],
    ['ssh-agent -s', 'other programs share'],
    ['java -cp x.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon', 'other programs share'],
    ['/usr/bin/git fsmonitor--daemon run', 'other programs share'],
    ['firefox http://localhost:3000', 'an app with a window'],
    ['/Applications/Preview.app/Contents/MacOS/Preview', 'an app with a window'],
    ['bash -i', 'a shell on an open terminal', { controllingPty: '7' }],
    ['viewer', 'an app with a window', { sockets: { usesDisplay: true } }],
  ])('%s', async (command, words, details) => {
    const agent = machine.run('claude');
    const wrapper = machine.job(agent, 'sh -c x');
    machine.child(wrapper, command, details);
    machine.quit(agent);
    expect(await machine.list()).toEqual([]);
    const plan = await machine.planToEnd({ mode: 'named', targets: [{ pid: wrapper.pid }] });
    expect([plan.targets, plan.skipped[0].reason]).toEqual([[], expect.stringContaining(words)]);
  });

  test('a root that its living parent feeds', async () => {
    const unknown = machine.run('new-agent');
    machine.server(unknown, 'docs-mcp', { marks: { GEMINI_CLI: '1' } });
    expect(await machine.list()).toEqual([]);
  });

  test('a job that a live agent has queued', async () => {
    const [gone, live] = [machine.run('claude'), machine.run('claude')];
    const queue = machine.job(gone, 'job-queue');
    machine.job(live, 'make', { parentPid: queue.pid });
    machine.quit(gone);
    expect(await machine.list()).toEqual([]);
  });

  test.each(['chrome --headless=new', 'chrome-headless-shell'])(
    'but %s is one, though its helpers use the display',
    async (command) => {
      const agent = machine.run('claude');
      const browser = machine.job(agent, command);
      machine.child(browser, 'chrome --type=gpu-process', { sockets: { usesDisplay: true } });
      machine.quit(agent);
      expect((await only()).pids).toHaveLength(2);
    },
  );
});

describe('an agent', () => {
  const inClosedTab = (details = {}) => {
    const terminal = machine.open(null, { master: 'closed' });
    const streams = { stdin: 'revoked', stdout: 'revoked' };
    return machine.runOn(terminal, 'claude', { streams, controllingPty: null, ...details });
  };

  test('whose terminal has closed is clean with the proof, and no longer listed as running', async () => {
    inClosedTab();
    expect(await machine.report()).toMatchObject({
      leftovers: [{ kind: 'agent', action: 'clean' }],
      agents: [],
    });
  });

  test.each([
    [{ state: 'stopped' }, 'it is stopped'],
    [{ ignoresHangup: true }, 'set to ignore'],
    [{ evidence: { openFiles: [{ fd: 9, kind: 'socket' }] } }, 'socket'],
    [{ evidence: null }, 'cannot read'],
  ])('is manual with %j', async (details, reason) => {
    inClosedTab(details);
    expect(await only()).toMatchObject({
      kind: 'agent',
      action: 'manual',
      reason: expect.stringContaining(reason),
    });
  });

  test('is at work with a log, with a terminal that is open, or under another agent', async () => {
    inClosedTab({ streams: { stdin: 'revoked' } });
    inClosedTab().descriptors.splice(2, 1);
    inClosedTab({ controllingPty: machine.open(machine.run('kitty')).id });
    inClosedTab({ parentPid: machine.run('gemini').pid });
    expect(await machine.list()).toEqual([]);
  });
});

describe('what is spared', () => {
  test('a tree with a protected member is never ended, by any mode', async () => {
    const { wrapper, server } = await stranded();
    const settings = { safety: { protect: ['docs-mcp'] } };
    expect(await only(settings)).toMatchObject({
      action: 'never',
      reason: expect.stringContaining(`PID ${server.pid}`),
    });
    for (const mode of ['clean', 'all', 'named', 'force']) {
      expect((await machine.planToEnd({ mode, targets: [{ pid: wrapper.pid }] }, settings)).targets).toEqual(
        [],
      );
    }
  });

  test('so is everything while the settings are broken', async () => {
    await stranded();
    expect((await only({}, { problem: 'line 1 is wrong' })).action).toBe('never');
  });

  test('one that is kept stays so when its root exits, and is ended only by name', async () => {
    const { wrapper, server } = await stranded();
    setKept([wrapper, server], true, machine.scan().tree);
    machine.quit(wrapper);
    expect(await only()).toMatchObject({ action: 'kept', kept_by: 'pid' });
    for (const mode of ['clean', 'unattended', 'all']) {
      expect((await machine.planToEnd({ mode })).targets).toEqual([]);
    }
    const named = await machine.planToEnd({ mode: 'named', targets: [{ pid: server.pid }] });
    expect(named.targets).toMatchObject([{ risks: ['it is kept, since you chose to keep it'] }]);

    setKept([server], false, machine.scan().tree);
    expect((await only()).action).toBe('clean');
  });

  test('a pattern keeps a tree by any member, and a damaged list keeps everything', async () => {
    await stranded();
    expect(await only({ leftovers: { keep: ['DOCS-*'] } })).toMatchObject({
      action: 'kept',
      kept_by: 'setting',
    });
    createStateFolder();
    writeFileSync(stateFile('kept'), '{"kept": [');
    expect(await only()).toMatchObject({
      action: 'kept',
      reason: expect.stringContaining(stateFile('kept')),
    });
  });

  test('unattended, a member with a low PID spares its tree', async () => {
    await stranded('claude', (server) => Object.assign(server, { pid: 900 }));
    const { targets, skipped } = await machine.planToEnd({ mode: 'unattended' });
    expect([targets, skipped[0].reason]).toEqual([
      [],
      expect.stringMatching(/^docs-mcp \(PID 900\) would end too, and its PID is below/),
    ]);
  });
});

test('a plan names a client, and a newer agent in the project', async () => {
  const agent = machine.run('claude');
  machine.job(agent, 'vite', { sockets: { ports: [3000, 3001], connections: [3000, 41000] } });
  machine.quit(agent);
  const next = machine.run('claude');
  expect((await machine.planToEnd({ mode: 'all' })).targets).toMatchObject([
    {
      caution: 'another program is connected to port 3000',
      risks: [expect.stringContaining(`claude (PID ${next.pid})`)],
    },
  ]);
});

test('a pile under a live agent counts each server once, however many processes it has', async () => {
  const agent = machine.run('codex');
  for (let count = 0; count < 5; count++) {
    machine.child(machine.server(agent, 'npx docs'), 'node docs.js', { memoryMb: 2 });
  }
  for (let count = 0; count < 4; count++) machine.server(agent, 'few');
  expect((await machine.report()).agents).toMatchObject([
    { memory_bytes: 10 * 2 ** 20, duplicates: [{ command: 'npx docs', count: 5 }] },
  ]);
});
