import { mkdirSync } from 'node:fs';
import { HONK, isAlive } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { honkInTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

test('plans without changing anything, then ends the leaker and records it', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 20 });
  const plan = await scene.pty('clean', '--plan');
  expectToMatchSchema('pty-clean.v1.json', plan.facts);
  expect(plan).toMatchObject({
    changed: false,
    facts: { killed: [{ pid: agent.pid, success: false }], frees: 20 },
  });
  expect(plan.facts.would_kill).toEqual(plan.facts.killed);
  expect(await isAlive(agent.pid)).toBe(true);
  expect(scene.audit()).toEqual([]);

  const result = await scene.pty('clean');
  expectToMatchSchema('result.v1.json', result);
  expectToMatchSchema('pty-clean.v1.json', result.facts);
  expect(result.facts).not.toHaveProperty('would_kill');
  expect(result).toMatchObject({
    exitCode: 0,
    changed: true,
    facts: { killed: [{ success: true }], freed_ptys: 20 },
  });
  expect(await agent.exited).toEqual([null, 'SIGTERM']);
  expect(scene.audit()).toMatchObject([
    {
      event: 'intent',
      pid: agent.pid,
      route: 'clean',
      signal: 'SIGTERM',
      reason: expect.stringContaining('20 terminals'),
    },
    { event: 'outcome', pid: agent.pid, outcome: 'ended' },
  ]);
});

test('spares working agents and other programs, and says how to end them', async ({ scene }) => {
  const spared = [
    await scene.holder('gemini', { masters: 10, jobs: 1 }),
    await scene.holder('claude', { masters: 10, pipedJobs: 1 }),
    await scene.holder('dev-server', { masters: 10 }),
  ];
  const { facts, exitCode } = await scene.pty('clean');
  expect({ exitCode, killed: facts.killed }).toEqual({ exitCode: 0, killed: [] });
  expect(facts.skipped.map(({ run }) => run.at(-1))).toEqual(spared.map(({ pid }) => String(pid)));

  const named = await scene.pty('clean', '--pid', spared[0].pid, '--pid', spared[2].pid);
  expect(named.facts).toMatchObject({
    freed_ptys: 21,
    ends: [{ pid: spared[0].children[0], name: 'sleep' }],
  });
  expect(await isAlive(spared[1].pid)).toBe(true);
});

test('ends the owner of forgotten shells, not the shells', async ({ scene }) => {
  needsPrivatePool();
  const agent = await scene.abandoned('copilot', { shells: 6 });
  expect((await scene.pty('show')).facts.suspected_leaks).toEqual([]);
  scene.ageTerminals();
  expect((await scene.pty('clean')).facts).toMatchObject({ killed: [{ pid: agent.pid }], freed_ptys: 6 });
});

test('hangs up orphaned shells once they are quiet', async ({ scene }) => {
  needsPrivatePool();
  const host = await scene.holder('filer', { selfHoldingShells: 3 });
  host.kill('SIGKILL');
  await host.exited;
  expect((await scene.pty('clean')).facts.skipped).toHaveLength(3);
  scene.ageTerminals();
  const { facts } = await scene.pty('clean');
  expect(facts).toMatchObject({
    killed: host.children.map((pid) => ({ pid, signal: 'SIGHUP', success: true })),
    freed_ptys: 3,
  });
});

test('reports a survivor, and sends SIGKILL only when forced', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 8, ignoreSigterm: true });
  const polite = await scene.pty('clean');
  expect(polite).toMatchObject({
    exitCode: 30,
    changed: false,
    facts: { killed: [{ outcome: 'survived' }], freed_ptys: 0 },
  });
  expect(await scene.pty(...polite.next[0].run.slice(3))).toMatchObject({
    exitCode: 0,
    facts: { freed_ptys: 8 },
  });
  expect(await agent.exited).toEqual([null, 'SIGKILL']);
});

test('never ends the agent that runs it', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 8 });
  const { output } = await agent.more({
    run: [process.execPath, HONK, 'watchdog', 'pty', 'clean', '--json', '--force', '--pid', `${agent.pid}`],
  });
  expect(JSON.parse(output).facts).toMatchObject({
    killed: [],
    skipped: [{ reason: 'Honk is running inside it' }],
  });
});

test('refuses a protected process even when it is named and forced', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 8 });
  scene.settings('[safety]\nprotect = ["GEM*"]');
  const result = await scene.pty('clean', '--pid', agent.pid, '--force');
  expect(result).toMatchObject({
    exitCode: 30,
    facts: { skipped: [{ reason: expect.stringContaining('safety.protect') }] },
  });
  expect(await isAlive(agent.pid)).toBe(true);
});

test('with broken settings, still shows but ends nothing', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 8 });
  scene.settings('[safety]\nprotekt = ["gemini"]');
  const cause = expect.stringMatching(/config\.toml: unknown key safety\.protekt/);
  expect(await scene.pty('show')).toMatchObject({
    exitCode: 0,
    facts: { warnings: [cause], suspected_leaks: [{ action: 'never' }] },
  });
  expect(await scene.pty('clean', '--pid', agent.pid)).toMatchObject({ exitCode: 10, summary: cause });
  expect(await isAlive(agent.pid)).toBe(true);
});

test('HONK_SCOPE keeps everything outside its folder out of reach', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 8 });
  mkdirSync((scene.env.HONK_SCOPE = `${scene.home}/elsewhere`));
  expect((await scene.pty('show')).facts.suspected_leaks).toEqual([]);
  expect((await scene.pty('clean', '--pid', agent.pid)).exitCode).toBe(30);
});

test('asks first on a terminal, and rechecks after the answer', async ({ scene }) => {
  const agent = await scene.abandoned('gemini', { masters: 8 });
  const answer = async (keys, meanwhile = () => {}) => {
    const terminal = honkInTerminal(scene, ['watchdog', 'pty', 'clean']);
    await terminal.shows('Go ahead? [y/N]');
    await meanwhile();
    terminal.type(keys);
    return terminal.exited;
  };
  for (const no of ['\r', 'n\r', '\x03', '\x04']) expect(await answer(no)).toBe(0);
  expect(await answer('y\r', () => agent.more({ pipedJobs: 1 }))).toBe(30);
  expect(await isAlive(agent.pid)).toBe(true);

  const idle = await scene.abandoned('claude', { masters: 8 });
  expect(await answer('y\r')).toBe(0);
  expect(await idle.exited).toEqual([null, 'SIGTERM']);
});

test('a folder, a trailing slash and a comma all protect', async ({ scene }) => {
  mkdirSync(`${scene.home}/programs`);
  await scene.abandoned('programs/gemini', { masters: 6 });
  for (const entry of ['~/programs', `${scene.home}/programs/`, 'codex, gemini']) {
    scene.settings(`[safety]\nprotect = ["${entry}"]`);
    expect((await scene.pty('clean')).facts).toMatchObject({
      killed: [],
      skipped: [{ reason: expect.stringContaining('safety.protect') }],
    });
  }
});

test('helpers that each keep one dead terminal are found, and end only by name', async ({ scene }) => {
  scene.settings('[pty]\nthreshold = 1');
  for (let count = 0; count < 3; count++) await scene.holder('prompt-helper', { slavesOnly: 1 });
  const { facts } = await scene.pty('clean');
  expect(facts).toMatchObject({ killed: [], skipped: Array(3).fill({ name: 'prompt-helper' }) });
  expect((await scene.pty(...facts.skipped[0].run.slice(3))).facts).toMatchObject({
    frees: 3,
    freed_ptys: 3,
  });
});

test('what a launcher’s worker frees by going with it is measured', async ({ scene }) => {
  const worker = await scene.holder('gemini', {});
  const script = 'trap "kill \\$!; wait; exit" TERM; "$@" <&0 & wait';
  const launcher = scene.spawn('bash', ['-c', script, 'bash', ...worker.spawnargs], {
    HOLD: '{"masters": 7}',
  });
  await launcher.nextLine();
  expect((await scene.pty('clean', '--pid', launcher.pid)).facts).toMatchObject({
    killed: [{ risks: [expect.stringContaining('would free 7 more terminals: gemini')] }],
    freed_ptys: 7,
  });
});

test('with nothing to clean and the pool full, it says so and what to do', async ({ scene }) => {
  needsPrivatePool();
  scene.settings('[pty]\nthreshold = 1000');
  await scene.holder('server', { masters: 511 });
  expect((await scene.honk(['watchdog', 'pty', 'clean'])).stdout).toMatch(
    /^Nothing to end.\nNo new terminal can open[^]*server has 511.*mount/,
  );
});
