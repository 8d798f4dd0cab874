import { mkdirSync, readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@playwright/test';
import fc from 'fast-check';
import { REPORT_FD } from '../../src-main/features/terminals/release/job.ts';
import { startLeaker } from './leaker.ts';
import {
  allPids,
  childrenOf,
  indexOf,
  isHeld,
  isListening,
  isRunning,
  linkOf,
  procText,
  statusOf,
} from './procfs.ts';
import { Scene } from './scene.ts';
import { PATIENCE, putToWork } from './workload.ts';

const PTYS = 100;
const TARGETS = [
  { route: 'debugger', language: 'C' },
  { route: 'inspector', language: 'Node' },
  { route: 'debugger', language: 'Python' },
  { route: 'debugger', language: 'static C' },
  { route: 'inspector', language: 'Node' },
  { route: 'debugger', language: 'Node' },
];
/** A release goes through these, and then it is over. */
const STAGES = ['looking', 'starting', 'inside'];
/** Kills are spread a little past the usual end of their stage. */
const OVERSHOOT = 1.2;

/** The same for the same number. Most kills are aimed at the time that a route spends inside its target. */
export function planRounds(count) {
  const fault = fc.record({
    stage: fc.constantFrom('looking', 'starting', 'starting', ...Array(7).fill('inside')),
    percent: fc.nat(100),
    alsoSigterm: fc.constantFrom(true, false, false),
  });
  const faults = fc.sample(fc.noBias(fault), { seed: 9, numRuns: count });
  return faults.map((each, index) => ({ ...TARGETS[index % TARGETS.length], ...each }));
}

/** How long each stage takes for each route when nothing is killed: the shortest of this many releases. */
export async function timeStages(runs) {
  const spans = { debugger: {}, inspector: {} };
  const oneOfEachRoute = TARGETS.slice(0, 2);
  for (const target of Array(runs).fill(oneOfEachRoute).flat()) {
    const shortest = spans[target.route];
    await withRelease(target, async ({ reaches }) => {
      for (const [index, stage] of STAGES.entries()) {
        const began = performance.now();
        await reaches(STAGES[index + 1] ?? 'over');
        shortest[stage] = Math.min(shortest[stage] ?? Infinity, performance.now() - began);
      }
    });
  }
  return spans;
}

/** Kills Honk in one release, part of the way through a stage. On a busy machine the kill may land in a later one. */
export function playRound(round, spans) {
  return killHonk(round, (spans[round.route][round.stage] * OVERSHOOT * round.percent) / 100);
}

/** Kills Honk as soon as the route is seen inside its target, and plays again if that was too late. */
export async function playInside(route) {
  const target = TARGETS.find((each) => each.route === route);
  for (;;) {
    const result = await killHonk({ ...target, stage: 'inside' }, 0);
    if (result.landed === 'inside') return result;
  }
}

/** Throws if the target comes to any harm, or anything is left behind. */
function killHonk(round, afterMs) {
  return withRelease(round, async ({ leaker, work, honk, temporary, reaches, stageNow }) => {
    await reaches(round.stage);
    await delay(afterMs);
    const landed = stageNow();
    honk.kill('SIGKILL');
    const signalled = round.alsoSigterm ? programsAtWork(temporary).filter(terminate) : [];
    await honk.exited;

    // One that was forked at the last moment is still a copy of Honk.
    await expect.poll(() => [...copiesOf(honk), ...programsAtWork(temporary)], PATIENCE).toEqual([]);
    expect(isRunning(leaker.pid), `it lives: ${leaker.said}`).toBe(true);
    expect(isHeld(leaker.pid), 'it is stopped or traced').toBe(false);
    const held = new Set(leaker.fds.map((fd) => indexOf(leaker.pid, fd)).filter(Boolean));
    const { bytes, signals } = await work.finish();
    expect(isListening(leaker.pid), 'its inspector is open').toBe(false);
    expect(readdirSync(temporary)).toEqual([]);
    // Once it has been entered, the work has to be finished without Honk.
    const entered = ['inside', 'over'].includes(landed);
    if (entered) expect(held.size, 'PTYs held').toBe(round.route === 'debugger' ? 1 : 0);
    return { landed, gotSigterm: signalled.length > 0, freed: PTYS - held.size, bytes, signals };
  });
}

/** Each has a scene of its own, since a Honk that is killed leaves its lock behind for ten seconds. */
async function withRelease({ route, language }, use) {
  const scene = new Scene();
  try {
    const temporary = `${scene.home}/tmp`;
    mkdirSync(temporary);
    const leaker = await startLeaker(scene, language, PTYS);
    const work = await putToWork(scene, leaker);
    const [node, ...args] = [...scene.cli, 'watchdog', 'pty', 'release', '--route', route];
    const honk = scene.spawn(node, [...args, '--pid', String(leaker.pid)], { TMPDIR: temporary }, 'ignore');

    const isInside =
      route === 'debugger'
        ? () => Number(statusOf(leaker.pid, 'TracerPid')) > 0
        : () => leaker.said.length > 0 && isListening(leaker.pid);
    let stage = 'looking';
    const stageNow = () => {
      if (isInside()) stage = 'inside';
      else if (stage === 'inside' || leaker.said.length > 0 || !isRunning(honk.pid)) stage = 'over';
      else if (stage === 'looking' && childrenOf(honk.pid).length > 0) stage = 'starting';
      return stage;
    };
    const order = [...STAGES, 'over'];
    const reaches = async (wanted) => {
      while (order.indexOf(stageNow()) < order.indexOf(wanted)) await delay(2);
    };
    return await use({ leaker, work, honk, temporary, reaches, stageNow });
  } finally {
    await scene.close();
  }
}

/** A route's programs, by the report that they hold, since they may have lost their parent. */
function programsAtWork(temporary) {
  return allPids().filter((pid) => linkOf(pid, REPORT_FD).startsWith(`${temporary}/honk-release-`));
}

function copiesOf({ spawnargs }) {
  return allPids().filter((pid) => procText(pid, 'cmdline') === `${spawnargs.join('\0')}\0`);
}

/** As a service manager does. Says whether the process was still there. */
function terminate(pid) {
  try {
    return process.kill(pid, 'SIGTERM') && process.kill(pid, 'SIGCONT');
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
}
