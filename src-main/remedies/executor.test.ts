import { mkdirSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { isAlive } from '../../e2e/support/scene.ts';
import { createScanner } from '../leaks/scanner.ts';
import { liveTest as test } from '../testing/live.ts';
import { end } from './end.ts';
import { execute } from './executor.ts';
import { makePlan } from './plan.ts';
import { resume } from './resume.ts';

async function planned(scene, wish) {
  const agent = await scene.holder('gemini', { masters: 6, ...wish });
  const scanner = await createScanner();
  return {
    agent,
    scanner,
    order: { remedy: end, plan: makePlan(await scanner.scan(), end, { mode: 'clean' }), route: 'clean' },
  };
}

test('the intent is on disk before the signal', async ({ scene }) => {
  const { agent, scanner, order } = await planned(scene);
  let auditAtSignal;
  const identify = (pid) => {
    auditAtSignal ??= scene.audit();
    return scanner.identify(pid);
  };
  expect(await execute({ ...scanner, identify }, order)).toMatchObject({
    freed_ptys: 6,
    attempts: [{ success: true }],
  });
  expect(auditAtSignal).toMatchObject([{ event: 'intent', pid: agent.pid }]);
});

test('without an audit trail there is no signal', async ({ scene }) => {
  const { agent, scanner, order } = await planned(scene);
  mkdirSync(`${scene.state}/watchdog-pty.log`, { recursive: true });
  expect(await execute(scanner, order)).toMatchObject({
    attempts: [],
    skipped: [{ reason: expect.stringContaining('audit trail') }],
  });
  expect(await isAlive(agent.pid)).toBe(true);
});

test('an agent that went back to work after the plan is spared', async ({ scene }) => {
  const { agent, scanner, order } = await planned(scene);
  await agent.more({ jobs: 1 });
  expect(await execute(scanner, order)).toMatchObject({
    attempts: [],
    skipped: [{ pid: agent.pid }],
  });
  expect(await execute(scanner, { ...order, plan: { ...order.plan, mode: 'named' } })).toMatchObject({
    freed_ptys: 7,
  });
});

test('a PID that changes hands after the last scan gets no signal', async ({ scene }) => {
  const { agent, scanner, order } = await planned(scene);
  await execute({ ...scanner, identify: async () => 'a newcomer' }, order);
  expect(scene.audit().at(-1).outcome).toBe('vanished');
  expect(await isAlive(agent.pid)).toBe(true);
});

test('a scope hides the descriptors of everything outside it', async ({ scene }) => {
  const { agent } = await planned(scene);
  const findingsWithin = async (folder) => {
    mkdirSync(folder, { recursive: true });
    vi.stubEnv('HONK_SCOPE', folder);
    return [...(await (await createScanner()).scan()).findings.keys()];
  };
  expect(await findingsWithin(scene.home)).toMatchObject([{ pid: agent.pid }]);
  expect(await findingsWithin(`${scene.home}/elsewhere`)).toEqual([]);
});

test('resuming is recorded, and respects the protect list', async ({ scene }) => {
  const { scanner, order } = await planned(scene);
  await execute(scanner, { ...order, remedy: resume });
  expect(scene.audit()).toMatchObject([{ signal: 'SIGCONT' }, { outcome: 'resumed' }]);
  scene.settings('[safety]\nprotect = ["gemini"]');
  expect((await execute(scanner, { ...order, remedy: resume })).skipped[0].reason).toContain(
    'safety.protect',
  );
});

test('a probe that fails after the signal loses neither the result nor the outcome', async ({ scene }) => {
  const { scanner, order } = await planned(scene);
  let scans = 0;
  const scan = () => (scans++ === 0 ? scanner.scan() : Promise.reject(new Error('EMFILE')));
  expect(await execute({ ...scanner, scan }, order)).toMatchObject({
    attempts: [{ success: true }],
    freed_ptys: 0,
  });
  expect(scene.audit().at(-1).outcome).toBe('ended');
});
