import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AgentMachine, marksOf, useStateFolder } from '../../testing/agents.ts';

const AGENTS = ['claude', 'gemini', 'codex', 'aider'];
const STEPS = [
  'agent',
  'agent',
  'job',
  'job',
  'server',
  'server',
  'child',
  'detach',
  'host',
  'quit',
  'quit',
  'exit',
  'watch',
  'watch',
  'reuse',
];
const history = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(), fc.nat()), {
  minLength: 10,
  maxLength: 60,
  size: 'max',
});

/**
 * Plays a history, and keeps the truth beside it: `from` is the agent or host that each process was started
 * under, or null for the person's own. A host lives on, since nothing outlasts it to tell whose its jobs were.
 */
async function play(steps) {
  const machine = new AgentMachine();
  const login = machine.run('bash');
  const from = new Map([[login, null]]);
  const roles = new Map();
  const freedPids = [];
  const living = (fits = () => true) => machine.processes.filter((each) => from.has(each) && fits(each));
  const under = (parent) => (roles.has(parent) ? parent : from.get(parent));
  const handedOnBy = (parent) => {
    if (parent.argv[0] === 'tmux') return { ...parent.marks, TMUX: `/tmp/socket,${parent.pid},0` };
    return roles.get(parent) === 'agent' ? marksOf(parent, true) : parent.marks;
  };

  for (const [step, first, second] of steps) {
    const pick = (some) => some[first % some.length];
    const any = pick(living());
    const agent = pick(living((each) => roles.get(each) === 'agent'));
    const born = (subject, parent, role) => {
      from.set(subject, under(parent));
      if (role) roles.set(subject, role);
    };
    const start = (command, details) => machine.child(any, command, { marks: handedOnBy(any), ...details });
    const leave = (subject) => {
      machine.quit(subject);
      freedPids.push(subject.pid);
    };

    if (step === 'agent') born(start(AGENTS[second % AGENTS.length]), any, 'agent');
    if (step === 'job' && agent) born(machine.job(agent), agent);
    if (step === 'server' && agent) born(machine.server(agent), agent);
    if (step === 'child') born(start('worker'), any);
    if (step === 'detach') born(start('daemon', { parentPid: 1 }), any);
    if (step === 'host') {
      const host = start(second % 2 ? 'code' : 'tmux', second % 3 ? { parentPid: 1 } : {});
      born(host, any, 'host');
      born(machine.child(host, 'zsh', { marks: handedOnBy(host) }), host);
    }
    if (step === 'quit' && agent) leave(agent);
    if (step === 'exit' && roles.get(any) !== 'host' && any !== login) leave(any);
    if (step === 'watch') await machine.watch();
    if (step === 'reuse' && freedPids.length > 0) {
      const pid = freedPids.pop();
      from.set(machine.run('stranger', { pid, startId: `again-${pid}` }), null);
    }
  }

  const mayBeEnded = (pid) => {
    const subject = living((each) => each.pid === pid)[0];
    const starter = from.get(subject);
    const isLeftByAgent = roles.get(starter) === 'agent' && !machine.processes.includes(starter);
    return !roles.has(subject) && isLeftByAgent;
  };
  return { machine, mayBeEnded };
}

test('nothing of a live agent, a host or a stranger is ever clean, or in --all', async () => {
  const home = useStateFolder();
  const reached = { clean: 0, all: 0 };
  const property = fc.asyncProperty(history, async (steps) => {
    rmSync(`${home}/state`, { recursive: true, force: true });
    const { machine, mayBeEnded } = await play(steps);
    for (const mode of ['clean', 'all']) {
      const { targets } = await machine.planToEnd({ mode });
      const pids = targets.flatMap(({ members }) => members.map(({ pid }) => pid));
      expect(pids.filter((pid) => !mayBeEnded(pid))).toEqual([]);
      reached[mode] += pids.length;
    }
  });
  await fc.assert(property, { seed: 24, numRuns: Number(process.env.HONK_TEST_RUNS ?? 400) });
  // A rule that ends nothing would be safe too.
  expect(reached.clean).toBeGreaterThan(20);
  expect(reached.all).toBeGreaterThan(200);
});
