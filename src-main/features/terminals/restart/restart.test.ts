import { expect, test, vi } from 'vitest';
import { startMacApp } from '../../../../e2e/support/mac-app.ts';
import { isLinux } from '../../../../e2e/support/scene.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { execute } from '../../../core/remedies/executor.ts';
import { makePlan } from '../../../core/remedies/plan.ts';
import { liveTest } from '../../../testing/live.ts';
import { Machine, SELF_PID } from '../../../testing/machine.ts';
import { assess } from '../assessment/closer-look.ts';
import { restart, restartWith } from './restart.ts';

const BUNDLE = '/Applications/Claude.app';

function leakingApp() {
  const machine = new Machine();
  const main = machine.run(`${BUNDLE}/Contents/MacOS/Claude`);
  const helper = machine.run(`${BUNDLE}/Contents/Frameworks/Helper.app/Contents/MacOS/Helper`, {
    parentPid: main.pid,
  });
  machine.leak(helper, 20);
  const plan = (settings, { pid } = helper) =>
    machine.plan({ remedy: 'restart', mode: 'named', targets: [{ pid }] }, settings);
  return { machine, main, helper, plan };
}

test('a helper’s leak restarts the whole app, and shows the sessions that go with it', () => {
  const { machine, main, helper, plan } = leakingApp();
  const job = machine.session(main, 'npm test');
  expect(plan()).toMatchObject({
    frees: 21,
    ends: [{ pid: job.pid }],
    targets: [{ pid: main.pid, app: BUNDLE, reason: expect.stringContaining(`helper (PID ${helper.pid})`) }],
  });
  expect(plan().targets[0].signal).toBeUndefined();
});

test.each([
  ['only macOS', ({ machine }) => Object.assign(machine, { isMac: false })],
  ['stopped', ({ main }) => Object.assign(main, { state: 'stopped' })],
  ['another user', ({ main }) => Object.assign(main, { uid: 502 })],
  ['not part of a running', ({ helper }) => Object.assign(helper, { parentPid: 1 })],
  [
    'Honk is running inside it',
    ({ machine, main }) =>
      Object.assign(
        machine.processes.find(({ pid }) => pid === SELF_PID),
        { parentPid: main.pid },
      ),
  ],
])('it is refused: %s', (reason, change) => {
  const app = leakingApp();
  change(app);
  expect(app.plan()).toMatchObject({ targets: [], skipped: [{ reason: expect.stringContaining(reason) }] });
});

test('neither Clean all nor auto-kill restarts anything', () => {
  const { machine } = leakingApp();
  expect(machine.plan({ remedy: 'clean all' }).targets).toEqual([]);
  expect(machine.plan({ remedy: 'restart', mode: 'unattended' }).targets).toEqual([]);
});

test('a task’s agent, and one whose folder cannot be shown as it is, get no command to resume', () => {
  const machine = new Machine();
  const terminal = machine.run('xterm');
  const chats = [
    {},
    { evidence: { environment: { AGENCY_WORKTREE_PATH: '/w/1-fix' } } },
    { folder: '/a\nb' },
  ];
  const agents = chats.map((details) => machine.runOn(machine.open(terminal), 'claude', details));
  const { skipped } = machine.plan({ remedy: 'restart', mode: 'named', targets: agents });
  expect(skipped.map(({ resume }) => resume?.line)).toEqual([
    'cd /work && claude --continue',
    undefined,
    undefined,
  ]);
});

liveTest.runIf(isLinux)(
  'an app that quits late is reopened then, once, and not before',
  async ({ scene }) => {
    const app = await startMacApp(scene, { hasUnsavedWork: true });
    for (const name of ['PATH', 'HOME']) vi.stubEnv(name, scene.env[name]);
    const scanner = await createScanner();
    const request = makePlan(await assess(await scanner.scan()), restart, { mode: 'named' });
    const { result, tracker } = await execute(scanner, { remedy: restartWith(null), request, route: 'test' });
    expect([result.attempts[0].outcome, await tracker.followUp(), app.noted('opened')]).toEqual([
      'waiting',
      null,
      null,
    ]);

    app.saveAndQuit();
    await app.exited;
    const overlappingLooks = await Promise.all([tracker.followUp(), tracker.followUp()]);
    expect(overlappingLooks).toMatchObject([{ freed_ptys: 9, attempts: [{ outcome: 'restarted' }] }, null]);
    expect(app.noted('opened')).toBe(app.bundle);
  },
);
