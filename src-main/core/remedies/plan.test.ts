import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usageSchema } from '../../contract/terminals/usage.ts';
import { machines } from '../../testing/generated-machines.ts';
import { Machine, SELF_PID } from '../../testing/machine.ts';

const RUNS = { seed: 511, numRuns: 3000 };
const SETTINGS = { safety: { protect: ['codex'] } };

// These read the raw table, so that they share no logic with the code under test.
const live = (machine) => machine.processes.filter(({ state }) => state !== 'zombie');
const isBelow = (machine, pid, ancestorPid) => {
  const parentPid = live(machine).find((each) => each.pid === pid)?.parentPid;
  return parentPid !== undefined && (parentPid === ancestorPid || isBelow(machine, parentPid, ancestorPid));
};
const isProtected = (machine, { pid, uid, argv }) =>
  pid < 100 || uid === 0 || pid === SELF_PID || argv[0] === 'codex' || isBelow(machine, SELF_PID, pid);
const isShell = ({ argv }) => argv.length === 1 && argv[0].endsWith('sh');

test('every PTY is counted exactly once', () => {
  fc.assert(
    fc.property(machines, (machine) => {
      const {
        states,
        unattributed_ptys: unattributed,
        total_ptys: total,
        programs,
      } = usageSchema.parse(machine.usage());
      expect(total).toBe(machine.ptys.length);
      expect(states.active + states.idle + states.orphaned + states.leaked + unattributed).toBe(total);
      expect(programs.reduce((owned, each) => owned + each.pty_count, unattributed)).toBe(total);
    }),
    { ...RUNS, numRuns: 500 },
  );
});

test('clean never plans anything protected or in use', () => {
  const planned = { agents: 0, shells: 0 };
  fc.assert(
    fc.property(machines, (machine) => {
      const plan = machine.plan({}, SETTINGS);
      const byPid = (pid) => live(machine).find((each) => each.pid === pid);
      for (const target of plan.targets.map(({ pid }) => byPid(pid))) {
        const terminal = machine.ptys.find(({ id }) => id === target.controllingPty);
        const below = live(machine).filter(({ pid }) => isBelow(machine, pid, target.pid));
        expect(isProtected(machine, target)).toBe(false);
        if (isShell(target)) {
          planned.shells++;
          expect([target.state, below, terminal.master === 'closed' || terminal.silentSecs > 600]).toEqual([
            'sleeping',
            [],
            true,
          ]);
        } else {
          planned.agents++;
          expect(target.argv.join(' ')).toMatch(/gemini|claude/);
          expect([target.state, target.holdsDevTty]).toEqual(['sleeping', false]);
          const holdsMaster = (each) =>
            each.descriptors?.some(({ pty, end }) => pty === terminal?.id && end === 'master');
          const waysIn = live(machine).filter(
            (each) => each !== target && holdsMaster(each) && !isShell(each),
          );
          expect(waysIn.filter((each) => each.controllingPty !== terminal.id)).toEqual([]);
          expect(below.filter((each) => !isShell(each) && each.argv[0] !== 'login')).toEqual([]);
        }
      }
      for (const { pid } of plan.ends) {
        expect(isShell(byPid(pid)) || byPid(pid).argv[0] === 'login').toBe(true);
      }
      expect(plan.frees > 0).toBe(plan.targets.length > 0);
    }),
    RUNS,
  );
  expect(Math.min(planned.agents, planned.shells)).toBeGreaterThan(50);
});

test('not even force reaches a protected process', () => {
  fc.assert(
    fc.property(machines, (machine) => {
      const { targets } = machine.plan({ mode: 'force', targets: machine.processes }, SETTINGS);
      const allowed = live(machine).filter((each) => !isProtected(machine, each));
      expect(new Set(targets.map(({ pid }) => pid))).toEqual(new Set(allowed.map(({ pid }) => pid)));
    }),
    { ...RUNS, numRuns: 500 },
  );
});

test('a PID that has changed hands, or is gone, is skipped', () => {
  const machine = new Machine();
  const { pid } = machine.run('gemini');
  const plan = machine.plan({
    mode: 'named',
    targets: [{ pid, start_id: 'earlier' }, { pid: 77_777 }],
  });
  expect(plan).toMatchObject({
    targets: [],
    skipped: [{ reason: expect.stringContaining('another process') }, { reason: 'it is not running' }],
  });
});

test('two harmless groups are not ended together when that hangs up a job', () => {
  const machine = new Machine();
  const shared = machine.open(null);
  for (const shell of ['bash', 'zsh']) machine.hold(machine.orphan(shell), shared, 'master');
  const job = machine.runOn(shared, 'backup');
  expect(machine.plan()).toMatchObject({
    targets: [{ name: 'bash' }],
    ends: [],
    skipped: [{ reason: expect.stringContaining(`${job.pid}`) }],
  });
});
