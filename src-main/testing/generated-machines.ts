import fc from 'fast-check';
import { Machine, SELF_PID } from './machine.ts';

const COMMANDS = [
  'node /bin/gemini',
  'claude',
  'codex',
  'bash',
  '-zsh',
  'bash job.sh',
  'vim',
  'tmux',
  'sleep 9',
  'login',
];
const rarely = fc.nat(7).map((roll) => roll === 0);
const pick = fc.nat(1000);

const processes = fc.record({
  command: fc.constantFrom(...COMMANDS),
  parent: fc.option(pick, { freq: 2 }),
  leaks: fc.constantFrom(0, 0, 3, 6, 10),
  terminal: fc.constantFrom('none', 'none', 'new', 'new', 'own master', 'closed', 'shared'),
  other: pick,
  recent: rarely,
  inheritsMaster: rarely,
  root: rarely,
  lowPid: rarely,
  unreadable: rarely,
  parentOfHonk: rarely,
  holdsDevTty: rarely,
  state: fc.constantFrom('sleeping', 'sleeping', 'sleeping', 'sleeping', 'running', 'stopped', 'zombie'),
  ageSecs: fc.constantFrom(5, 5000, 5000, 9000),
});

/** Process tables in which every feature of the ledger turns up often. */
export const machines = fc.array(processes, { maxLength: 10 }).map((wishes) => {
  const machine = new Machine();
  const made = [];
  for (const wish of wishes) {
    const parent = wish.parent === null ? undefined : made[wish.parent % made.length];
    const existing = machine.ptys[wish.other % machine.ptys.length];
    const details = {
      parentPid: parent?.pid ?? 1,
      uid: wish.root ? 0 : 501,
      state: wish.state,
      ageSecs: wish.ageSecs,
      holdsDevTty: wish.holdsDevTty,
      ...(wish.lowPid && { pid: 50 + made.length }),
    };
    const silentSecs = wish.recent ? 5 : 3600;
    const pty = {
      none: () => undefined,
      shared: () => existing,
      new: () => machine.open(parent, { silentSecs }),
      'own master': () => machine.open(null, { silentSecs }),
      closed: () => machine.open(null, { silentSecs, master: 'closed' }),
    }[wish.terminal]();
    const added = pty ? machine.runOn(pty, wish.command, details) : machine.run(wish.command, details);
    if (wish.terminal === 'own master') machine.hold(added, pty, 'master');
    if (wish.inheritsMaster && existing?.master === 'open') machine.hold(added, existing, 'master');
    if (wish.parentOfHonk) machine.processes.find(({ pid }) => pid === SELF_PID).parentPid = added.pid;
    machine.leak(added, wish.leaks);
    made.push(added);
  }
  for (const [index, each] of made.entries()) if (wishes[index].unreadable) each.descriptors = null;
  return machine;
});
