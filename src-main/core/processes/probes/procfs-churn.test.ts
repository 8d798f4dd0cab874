import fc from 'fast-check';
import { expect } from 'vitest';
import { isSandboxed } from '../../../../e2e/support/scene.ts';
import { until } from '../../../../e2e/support/until.ts';
import { Ledger } from '../../../features/terminals/ledger/ledger.ts';
import { liveTest } from '../../../testing/live.ts';
import { ProcessTree } from '../process-tree.ts';
import { Mounts } from './procfs-mounts.ts';
import { readProcess } from './procfs-process.ts';
import { ProcfsProbe } from './procfs.ts';

const test = liveTest.runIf(isSandboxed);

async function ledgerOf(probe, depth) {
  const observation = await probe.observe(depth);
  const pids = (processes) =>
    processes.map(({ pid, parentPid, argv }) => `${pid} ${parentPid} ${argv.length}`).sort();
  const { ptys } = new Ledger({ observation, tree: new ProcessTree(observation.processes) }, 600);
  return ptys
    .map((pty) => [
      pty.id,
      pty.master,
      pty.state,
      pty.owner?.pid,
      pids(pty.masterHolders),
      pids(pty.slaveHolders),
      pids(pty.users),
    ])
    .sort();
}

/** A shell that opens, closes and passes on descriptors as it is told, and so changes nothing else that /proc shows. */
function puppet(scene) {
  const shell = scene.spawn('bash', []);
  return Object.assign(shell, {
    run: (line) => {
      shell.stdin.write(`${line}; echo $!\n`);
      return shell.nextLine();
    },
  });
}

test.for([1, 2, 3])(
  'under random churn, quick scans agree with full ones (seed %i)',
  async (seed, { scene }) => {
    const quick = new ProcfsProbe();
    const puppets = [puppet(scene), puppet(scene), puppet(scene)];
    const holders = [await scene.holder('gemini', { shells: 2 }), await scene.holder('xterm', { shells: 2 })];
    const fd = (n) => 10 + (n % 4);
    const moves = [
      (n) => puppets[n % 3].run(`exec ${fd(n)}<>/dev/ptmx`),
      (n) => puppets[n % 3].run(`exec ${fd(n)}>&-`),
      (n) => puppets[n % 3].run(`{ command exec ${fd(n)}</dev/pts/${n % 6}; } 2>/dev/null`),
      async (n) => scene.adopt(Number(await puppets[n % 3].run('sleep 600 & true'))),
      (n) =>
        holders[n % 2].more(
          [{ masters: 2 }, { slavesOnly: 1 }, { jobs: 1 }, { selfHoldingShells: 1 }, { pipedJobs: 1 }][n % 5],
        ),
      async (n) => {
        const [list, index] = n % 2 ? [holders, n % 2] : [puppets, n % 3];
        list[index].kill('SIGKILL');
        await list[index].exited;
        list[index] = n % 2 ? await scene.holder('claude', { shells: 1 }) : puppet(scene);
      },
    ];
    const script = fc.sample(fc.noBias(fc.tuple(fc.nat(moves.length - 1), fc.nat(59))), {
      seed,
      numRuns: 60,
    });
    for (const [move, n] of script) {
      await moves[move](n);
      // Hangups take a moment, so compare only a quick scan that two equal full ones stand either side of.
      const [actual, expected] = await until(async () => {
        const scans = [
          await ledgerOf(new ProcfsProbe(), 'full'),
          await ledgerOf(quick, 'quick'),
          await ledgerOf(new ProcfsProbe(), 'full'),
        ];
        return JSON.stringify(scans[0]) === JSON.stringify(scans[2]) && scans.slice(1);
      });
      expect(actual).toEqual(expected);
    }
  },
);

test('a process is read again only when it has run', async ({ scene }) => {
  const shell = puppet(scene);
  const read = (earlier) => readProcess(shell.pid, { mounts: new Mounts(), launches: new Map() }, earlier);
  await shell.run('true');
  const resting = await until(() => [read()].find((reading) => read(reading) === reading));
  await shell.run('exec 9<>/dev/ptmx');
  expect(read(resting).details.descriptors).toMatchObject([{ fd: 9, end: 'master' }]);
});

/** Its second thread swaps one master for another, which changes neither the count nor the first thread. */
const SWAPS_IN_A_THREAD = `
import os, sys, threading
held = [os.open('/dev/ptmx', os.O_RDWR) for _ in range(4)]
def swap():
    for line in sys.stdin:
        spare = os.open('/dev/ptmx', os.O_RDWR)
        os.dup2(spare, held[0])
        os.close(spare)
        print(flush=True)
threading.Thread(target=swap).start()
print(flush=True)`;

test('a holder with threads is read again when any of them has run', async ({ scene }) => {
  const holder = scene.spawn('python3', ['-c', SWAPS_IN_A_THREAD]);
  const read = (earlier) => readProcess(holder.pid, { mounts: new Mounts(), launches: new Map() }, earlier);
  const indexes = ({ details }) => details.descriptors.map(({ index }) => index);
  await holder.nextLine();
  const resting = await until(() => [read(read())].find((reading) => read(reading) === reading));
  holder.stdin.write('\n');
  await holder.nextLine();
  expect(indexes(read(resting))).toEqual(indexes(read()));
  expect(indexes(read(resting))).not.toEqual(indexes(resting));
});
