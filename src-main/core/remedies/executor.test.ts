import { mkdirSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isAlive, isStopped } from '../../../e2e/support/scene.ts';
import { until } from '../../../e2e/support/until.ts';
import { resume } from '../../features/hung/resume.ts';
import { assess } from '../../features/terminals/assessment/closer-look.ts';
import { assessToAct } from '../../features/terminals/assessment/second-look.ts';
import { end } from '../../features/terminals/remedies/end.ts';
import { liveTest as test } from '../../testing/live.ts';
import { recentActivity } from '../monitor/history/activity.ts';
import { createScanner } from '../processes/scanner.ts';
import { execute } from './executor.ts';
import { makePlan } from './plan.ts';
import { takeTurn } from './turns.ts';

async function planned(scene, wish) {
  const agent = await scene.abandoned('gemini', { masters: 6, ...wish });
  const scanner = await createScanner();
  const plan = makePlan(await assess(await scanner.scan()), end, { mode: 'clean' });
  const start = ({ mode = 'named', remedy = end, ...parts } = {}) =>
    execute({ ...scanner, ...parts }, { remedy, request: { ...plan, mode }, route: 'test' });
  const run = async (changes) => (await start(changes)).result;
  const activity = async () => recentActivity({ events: () => [] }).map(({ title }) => title);
  return { agent, scanner, plan, start, run, activity };
}

async function stop(agent) {
  agent.kill('SIGSTOP');
  await until(() => isStopped(agent.pid));
}

test('the intent is on disk before the signal', async ({ scene }) => {
  const { agent, scanner, run } = await planned(scene);
  let auditAtSignal;
  const identify = (pid) => {
    auditAtSignal ??= scene.audit();
    return scanner.identify(pid);
  };
  expect(await run({ mode: 'clean', identify })).toMatchObject({
    freed_ptys: 6,
    attempts: [{ success: true }],
  });
  expect(auditAtSignal).toMatchObject([{ event: 'intent', pid: agent.pid }]);
});

test('without an audit trail there is no signal', async ({ scene }) => {
  const { agent, run } = await planned(scene);
  mkdirSync(`${scene.state}/watchdog-pty.log`, { recursive: true });
  expect(await run()).toMatchObject({
    attempts: [],
    skipped: [{ reason: expect.stringContaining('audit trail') }],
  });
  expect(await isAlive(agent.pid)).toBe(true);
});

test('an agent that went back to work after the plan is spared', async ({ scene }) => {
  const { agent, run } = await planned(scene);
  await agent.more({ jobs: 1 });
  expect(await run({ mode: 'clean' })).toMatchObject({ attempts: [], skipped: [{ pid: agent.pid }] });
  expect(await run()).toMatchObject({ freed_ptys: 7 });
});

test('a PID that changes hands after the last scan gets no signal', async ({ scene }) => {
  const { agent, run } = await planned(scene);
  await run({ identify: async () => 'a newcomer' });
  expect(scene.audit().at(-1).outcome).toBe('vanished');
  expect(await isAlive(agent.pid)).toBe(true);
});

test('a PID that cannot be checked gets no signal', async ({ scene }) => {
  const { agent, run } = await planned(scene);
  const { attempts } = await run({ identify: () => Promise.reject(new Error('EMFILE')) });
  expect(attempts).toMatchObject([{ success: false, summary: expect.stringContaining('could not check') }]);
  expect(await isAlive(agent.pid)).toBe(true);
});

test('one that has exited before the yes is still called by its name', async ({ scene }) => {
  const { agent, run } = await planned(scene);
  agent.kill('SIGKILL');
  await agent.exited;
  expect((await run()).skipped).toMatchObject([{ name: 'gemini', reason: 'it has already exited' }]);
});

test('a scope hides the descriptors of everything outside it', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 6 });
  const findingsWithin = async (folder) => {
    mkdirSync(folder, { recursive: true });
    vi.stubEnv('HONK_SCOPE', folder);
    return [...(await assessToAct(await createScanner())).findings.keys()];
  };
  expect(await findingsWithin(scene.home)).toMatchObject([{ pid: agent.pid }]);
  expect(await findingsWithin(`${scene.home}/elsewhere`)).toEqual([]);
});

test('a stopped process ends now, and not when it is next continued', async ({ scene }) => {
  const { agent, run } = await planned(scene, { exitOnRequest: true });
  await stop(agent);
  const result = run();
  await until(async () => !(await isStopped(agent.pid)));
  agent.finishExiting();
  expect((await result).attempts).toMatchObject([{ stopped: true, outcome: 'ended' }]);
});

test('resuming is recorded, and works on a protected process', async ({ scene }) => {
  const { agent, run } = await planned(scene);
  scene.settings('[safety]\nprotect = ["gemini"]');
  await stop(agent);
  await run({ remedy: resume });
  expect(scene.audit()).toMatchObject([{ signal: 'SIGCONT' }, { outcome: 'resumed' }]);
  expect(await isStopped(agent.pid)).toBe(false);
  expect((await run()).skipped[0].reason).toContain('safety.protect');
});

test('one that dies of someone else’s pending signal is not said to be resumed', async ({ scene }) => {
  const { agent, run, activity } = await planned(scene);
  await stop(agent);
  agent.kill('SIGTERM');
  expect((await run({ remedy: resume })).attempts).toMatchObject([{ success: false }]);
  expect(await activity()).toEqual([expect.stringContaining('exited as soon as it was resumed')]);
});

test('a survivor that exits later is measured and recorded then', async ({ scene }) => {
  const { agent, start, activity } = await planned(scene, { exitOnRequest: true });
  const { result, tracker } = await start();
  expect(result).toMatchObject({ freed_ptys: 0, attempts: [{ outcome: 'survived' }] });
  expect(await tracker.followUp()).toBeNull();
  expect(await activity()).toEqual([expect.stringContaining('was still there')]);

  agent.finishExiting();
  await agent.exited;
  expect(await activity()).toEqual([expect.stringContaining('was still there')]);
  expect(await tracker.followUp()).toMatchObject({ freed_ptys: 6, attempts: [{ success: true }] });
  expect(scene.audit().map(({ outcome }) => outcome)).toEqual([undefined, 'survived', 'ended']);
  expect(scene.audit().at(-1).summary).toContain('has ended, more than 3 s after it was asked to end');
  expect(await activity()).toEqual([`Ended gemini (PID ${agent.pid})`]);
});

test('a survivor that goes a minute later may have been ended by anyone, and its row stays', async ({
  scene,
}) => {
  const { agent, start, activity } = await planned(scene, { ignoreSigterm: true });
  const { tracker } = await start();
  const before = await activity();
  agent.kill('SIGKILL');
  await agent.exited;
  const realNow = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => realNow() + 60_000);
  scene.onClose(() => clock.mockRestore());
  expect(await tracker.followUp()).toMatchObject({ attempts: [{ success: true }] });
  expect(await activity()).toEqual(before);
});

test('SIGTERM gets no credit for what SIGKILL did', async ({ scene }) => {
  const { agent, run, activity } = await planned(scene, { ignoreSigterm: true });
  await run();
  await run({ mode: 'force' });
  expect(await activity()).toEqual([
    `Forced gemini (PID ${agent.pid}) to quit`,
    `gemini (PID ${agent.pid}) was still there 3 s after it was asked to quit`,
  ]);
});

test('a probe that fails after the signal loses neither the result nor the outcome', async ({ scene }) => {
  const { scanner, run } = await planned(scene);
  const scan = () => (scene.audit().length > 0 ? Promise.reject(new Error('EMFILE')) : scanner.scan());
  expect(await run({ scan })).toMatchObject({ attempts: [{ success: true }], freed_ptys: 0 });
  expect(scene.audit().at(-1).outcome).toBe('ended');
});

test('a remedy waits for another Honk’s turn, and only then looks', async ({ scene }) => {
  const { agent, run } = await planned(scene);
  const endTurn = await takeTurn();
  const result = run();
  await agent.more({ masters: 2 });
  expect(scene.audit()).toEqual([]);
  await endTurn();
  expect((await result).freed_ptys).toBe(8);
});

test('a remedy that is no signal needs nothing but its own two answers', async ({ scene }) => {
  const { agent, run, activity } = await planned(scene);
  const tidy = {
    kind: 'tidy',
    verb: { present: 'Tidy', past: 'Tidied', endsProcesses: false },
    harm: 'alters',
    consider: (_scan, subjects) => ({
      steps: new Map(subjects.map((subject) => [subject, { reason: 'was untidy' }])),
      refusals: new Map(),
    }),
    act: async () => ({ outcome: 'tidied', success: true, summary: 'has tidied up' }),
  };
  expect(await run({ remedy: tidy })).toMatchObject({ attempts: [{ success: true }] });
  expect(scene.audit()).toMatchObject([{ event: 'intent', remedy: 'tidy' }, { outcome: 'tidied' }]);
  expect(await activity()).toEqual([`gemini (PID ${agent.pid}) has tidied up`]);

  const failing = { ...tidy, act: () => Promise.reject(new Error('no broom')) };
  expect((await run({ remedy: failing })).attempts).toMatchObject([{ summary: 'met an error: no broom' }]);
});
