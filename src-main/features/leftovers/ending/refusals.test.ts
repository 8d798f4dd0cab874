import { beforeEach, expect, test } from 'vitest';
import { AgentMachine, useStateFolder } from '../../../testing/agents.ts';

let machine;
beforeEach(() => {
  useStateFolder();
  machine = new AgentMachine();
});

const planFor = (subject, mode = 'named', closer = {}) =>
  machine.planToEnd({ mode, targets: [{ pid: subject.pid }] }, undefined, closer);

function leave(command, details) {
  const agent = machine.run('claude');
  const left = machine.job(agent, command, details);
  machine.quit(agent);
  return left;
}

test('each process that is no leftover is refused with what is true of it, even by force', async () => {
  const agent = machine.run('claude');
  const editor = machine.child(agent, 'vim');
  const cases = [
    [machine.run('postgres'), 'nothing shows that an agent left it'],
    [agent, 'it is an agent that is still running'],
    [machine.job(agent), `it belongs to claude (PID ${agent.pid}), which is still running`],
    [editor, 'it is a program that people work in'],
    [machine.child(editor, 'make'), `it belongs to vim (PID ${editor.pid}), which is still running`],
    [leave('ssh-agent'), 'it is a helper that other programs share'],
  ];
  for (const [subject, reason] of cases) {
    expect(await planFor(subject, 'force')).toMatchObject({ targets: [], skipped: [{ reason }] });
  }
});

test('a tree that a debugger has paused is ended only by force', async () => {
  const root = leave('sh -c vite');
  const child = machine.child(root, 'vite');
  const reasonWith = async (paused) =>
    (await planFor(root, 'named', { debugged: new Set([paused]) })).skipped[0].reason;
  expect(await reasonWith(root)).toMatch(/^a debugger has paused it,/);
  expect(await reasonWith(child)).toContain(`paused vite (PID ${child.pid})`);
  expect((await planFor(root, 'force', { debugged: new Set([child]) })).targets).toMatchObject([
    { signal: 'SIGKILL' },
  ]);
});

test('a plan warns of a client on a Unix socket, and of an agent that may be in use', async () => {
  const database = leave('postgres', { sockets: { hasLocalClient: true } });
  expect((await planFor(database)).targets[0].caution).toBe(
    'another program is connected to its Unix socket',
  );

  const details = { streams: { stdout: 'revoked' }, controllingPty: null, state: 'stopped', sockets: null };
  const agent = machine.runOn(machine.open(null, { master: 'closed' }), 'codex', details);
  expect((await planFor(agent)).targets).toMatchObject([
    { reason: 'was left when its terminal closed', risks: [expect.stringContaining('it is stopped')] },
  ]);
});
