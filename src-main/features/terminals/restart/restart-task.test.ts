import { expect, test } from 'vitest';
import { describeConsent, notesOnTarget } from '../../../contract/remedies/plan-wording.ts';
import { Machine, SELF_PID } from '../../../testing/machine.ts';
import { restartTask } from './restart-task.ts';

/** A launcher on the host's PTY, whose worker leaks. */
function leakingTask() {
  const machine = new Machine();
  const host = machine.run('honk-sessions');
  const terminal = machine.open(host);
  machine.hosted = { pid: host.pid, tasks: { [terminal.path]: '1-fix' } };
  const launcher = machine.runOn(terminal, 'gemini', { parentPid: host.pid });
  const under = (command) =>
    machine.runOn(terminal, command, { parentPid: launcher.pid, leadsSession: false });
  const worker = under('gemini');
  machine.leak(worker, 20);
  const plan = (settings) =>
    machine.plan({ remedy: 'restart', mode: 'named', targets: [{ pid: worker.pid }] }, settings);
  return { machine, host, launcher, worker, under, plan };
}

test('a worker’s leak restarts its task, though the agent runs Honk as a tool', () => {
  const { machine, launcher, worker, under, plan } = leakingTask();
  under('node /opt/honk.js mcp');
  expect(plan()).toMatchObject({
    frees: 20,
    targets: [{ pid: launcher.pid, task: '1-fix', reason: expect.stringContaining(`(PID ${worker.pid})`) }],
  });
  expect(describeConsent(plan())).toBe('Restart task');
  expect(notesOnTarget(plan().targets[0])[0]).toContain('Task 1-fix is stopped and started again');
  expect(machine.usage().suspected_leaks[0].remedies[1]).toMatchObject({ kind: 'restart', available: true });
});

test('the worker’s leak is still the reason when the plan is rechecked by its target, the launcher', () => {
  const { machine, worker, plan } = leakingTask();
  const [{ pid, reason }] = plan().targets;
  expect(reason).toContain(`runs a process (PID ${worker.pid}) that holds 20 terminals`);
  expect(machine.plan({ remedy: 'restart', mode: 'named', targets: [{ pid }] }).targets).toMatchObject([
    { reason },
  ]);
});

test.each([
  ['may outlive the restart', ({ worker }) => Object.assign(worker, { ignoresHangup: true })],
  ['not under that task’s running agent', ({ worker }) => Object.assign(worker, { parentPid: 1 })],
  ['your own terminal', ({ host }) => Object.assign(host, { executable: 'xterm', argv: ['xterm'] })],
  ['matches "postgres"', ({ under }) => under('postgres')],
  [
    'Honk is running inside it',
    ({ machine, launcher }) =>
      Object.assign(
        machine.processes.find(({ pid }) => pid === SELF_PID),
        { parentPid: launcher.pid },
      ),
  ],
])('it is refused: %s', (reason, change) => {
  const task = leakingTask();
  change(task);
  expect(task.plan({ safety: { protect: ['postgres'] } })).toMatchObject({
    targets: [],
    skipped: [{ reason: expect.stringContaining(reason) }],
  });
});

test.each([
  ['still runs', true, { outcome: 'failed', summary: 'was not restarted: no luck' }],
  ['has gone', false, { outcome: 'ended', summary: expect.stringContaining('did not start again: no luck') }],
])('when the host fails and the agent %s, the outcome says so', async (_, isAlive, expected) => {
  const [target] = leakingTask().plan().targets;
  const scanner = { identify: async () => (isAlive ? target.start_id : null) };
  const sessionHost = { restartTask: () => Promise.reject(new Error('no luck')) };
  expect(await restartTask(target, scanner, sessionHost)).toMatchObject({ success: false, ...expected });
});

test('the host’s notes follow a restart that worked', async () => {
  const [target] = leakingTask().plan().targets;
  const sessionHost = { restartTask: async () => ({ notes: ['It had no conversation yet.'] }) };
  expect((await restartTask(target, null, sessionHost)).summary).toMatch(
    /again\. It had no conversation yet$/,
  );
});
