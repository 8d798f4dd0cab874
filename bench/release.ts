import { execa } from 'execa';
import { startLeaker } from '../e2e/support/leaker.ts';
import { Scene } from '../e2e/support/scene.ts';
import { debuggerObstacle } from '../scripts/lib/debuggers.ts';
import { median, withScene } from './load.ts';
import { report } from './report.ts';

const PTYS = 400;
const RUNS = 5;

export async function release() {
  const obstacle = debuggerObstacle('gdb');
  if (obstacle) throw new Error(`Measuring a release needs gdb. ${obstacle}`);

  const gaps = { gdb: [], debugger: [], inspector: [] };
  for (let run = 0; run < RUNS; run++) {
    for (const route of ['debugger', 'inspector']) {
      await withScene(new Scene(), async (scene) => {
        const leaker = await startLeaker(scene, 'Node', PTYS);
        if (route === 'debugger') gaps.gdb.push(await longestGapMs(leaker, () => attachBare(scene, leaker)));
        gaps[route].push(await longestGapMs(leaker, () => releaseBy(scene, route)));
      });
    }
  }
  const against = (route) => ({
    honk: median(gaps[route]),
    peer: median(gaps.gdb),
    unit: 'ms',
  });
  report(`Pause to release ${PTYS} PTYs by gdb, against a bare attach`, against('debugger'));
  report(`Pause to release ${PTYS} PTYs by the inspector, against the same`, against('inspector'));
}

/** As the target saw it, between two ticks of a 1 ms timer. */
async function longestGapMs(leaker, work) {
  await leaker.ask('longestGapMs');
  await work();
  return leaker.ask('longestGapMs');
}

function attachBare({ env }, { pid }) {
  return execa('gdb', ['-p', String(pid), '-batch'], { env, extendEnv: false });
}

async function releaseBy(scene, route) {
  const { summary, facts } = await scene.pty('release', '--route', route);
  // A debugger leaves one.
  if (facts.freed_ptys < PTYS - 1) throw new Error(`The ${route} did not free them all: ${summary}`);
}
