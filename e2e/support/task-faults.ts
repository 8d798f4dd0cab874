import { readdirSync, rmSync } from 'node:fs';
import { setImmediate as yieldTurn, setTimeout as delay } from 'node:timers/promises';
import { expect } from '@playwright/test';
import fc from 'fast-check';
import { childrenOf, procText } from './procfs.ts';
import { isAlive, Scene } from './scene.ts';
import { checkBystanders, furnish, PLAYS } from './task-plays.ts';
import { until } from './until.ts';

const VICTIMS = ['git', 'host', 'host and git', 'client', 'git'];
const LOCK_ADVICE = /locked by (\S+)\. If no git is running, delete that file/;

export const OPERATIONS = Object.keys(PLAYS);

/** The same for the same number. */
export function planRounds(count) {
  const chance = fc.record({ percent: fc.nat(100), variant: fc.nat(5) });
  return fc.sample(fc.noBias(chance), { seed: 13, numRuns: count }).map((each, index) => ({
    operation: OPERATIONS[index % OPERATIONS.length],
    victim: VICTIMS[index % VICTIMS.length],
    ...each,
  }));
}

/** How long each operation takes from its first git to its end, when nothing is killed. */
export async function timeOperations() {
  const spans = {};
  for (const operation of OPERATIONS) spans[operation] = (await playRound({ operation, variant: 1 })).spanMs;
  return spans;
}

export async function playRound({ operation, victim, percent, variant }, spans) {
  const scene = new Scene();
  const ptysBefore = readdirSync('/dev/pts');
  try {
    const repo = await furnish(scene);
    const { command, alreadyDone, check, runsInClient } = await PLAYS[operation]({ repo, variant });
    const host = await repo.hostPid();

    const client = repo.agency(command);
    const isOver = () => client.exitCode !== null || client.signalCode !== null;
    const worker = runsInClient ? client.pid : host;
    await spinUntil(() => gitsUnder(worker).length > 0 || isOver());
    const began = performance.now();
    if (victim) await delay((spans[operation] * percent) / 100);
    const landed = victim && (await strike(victim, { host: worker, client, isOver }));
    await client;
    const spanMs = performance.now() - began;
    if (landed && victim.includes('host')) await until(async () => !(await isAlive(worker)));

    const neededAdvice = await runAgain(repo, command, alreadyDone);
    await check();
    await checkBystanders(repo);
    await repo.agency(['daemon', 'stop'], { reject: true });
    await expect.poll(() => readdirSync('/dev/pts')).toEqual(ptysBefore);
    return { landed, neededAdvice, spanMs };
  } finally {
    await scene.close();
  }
}

/** Whether the command was still under way. Only this round's own processes can be hit. */
async function strike(victim, { host, client, isOver }) {
  if (victim.includes('git')) await spinUntil(() => gitsUnder(host).length > 0 || isOver());
  if (isOver()) return false;
  const gits = victim.includes('git') ? gitsUnder(host) : [];
  if (victim === 'client') client.kill('SIGKILL');
  if (victim.includes('host')) process.kill(host, 'SIGKILL');
  for (const pid of gits) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It had just finished.
    }
  }
  return victim !== 'git' || gits.length > 0;
}

function gitsUnder(parent) {
  return childrenOf(parent)
    .filter((pid) => procText(pid, 'comm').trim() === 'git')
    .flatMap((pid) => [pid, ...gitsUnder(pid)]);
}

/** Most gits live for a few milliseconds, which a timer would miss. */
async function spinUntil(condition) {
  while (!condition()) await yieldTurn();
}

/** The command must now work, or give advice that makes it work. Returns whether it took advice. */
async function runAgain(repo, command, alreadyDone, locksDeleted = 0) {
  const { exitCode, stderr } = await repo.agency(command);
  if (exitCode === 0 || alreadyDone?.test(stderr)) return locksDeleted > 0;
  expect(stderr).toMatch(LOCK_ADVICE);
  rmSync(LOCK_ADVICE.exec(stderr)[1]);
  return runAgain(repo, command, alreadyDone, locksDeleted + 1);
}
