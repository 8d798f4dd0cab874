import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { setImmediate as yieldTurn, setTimeout as delay } from 'node:timers/promises';
import { expect } from '@playwright/test';
import fc from 'fast-check';
import { childrenOf, procText } from './procfs.ts';
import { openRepository } from './repository.ts';
import { isAlive, Scene } from './scene.ts';
import { until } from './until.ts';

/** Enough for a checkout to take long enough to be killed in. */
const FILES = 600;
const VICTIMS = ['git', 'host', 'host and git', 'client', 'git'];
const LOCK_ADVICE = /locked by (\S+)\. If no git is running, delete that file/;
const name = (index) => `src/${index % 20}/${index}.txt`;

/** Each prepares a task, and returns the command to interrupt, with what must hold once it has been run again. */
const PLAYS = {
  async start({ repo, variant }) {
    const hasHistory = variant % 2 === 1;
    if (hasHistory) rmSync(await finishedTask(repo), { recursive: true });
    else await newTask(repo, 'work');
    return {
      command: ['start', 'work'],
      alreadyDone: /Running -> Running/,
      async check() {
        const worktree = `${repo.root}/.agency/worktrees/2-work`;
        expect(await repo.git(worktree, 'status', '--porcelain')).toBe('');
        expect(countWith(worktree, hasHistory ? 'new' : 'old')).toBe(FILES);
      },
    };
  },

  async merge({ repo, variant }) {
    await finishedTask(repo);
    if (variant % 3 > 0) await repo.git(repo.root, 'commit', '-q', '--allow-empty', '-m', 'Move on');
    return {
      command: ['merge', 'work', ...(variant % 3 === 2 ? ['--squash'] : [])],
      async check() {
        expect(countWith(repo.root, 'new')).toBe(FILES);
        expect(await repo.git(repo.root, 'diff', '--stat', 'main', 'agency/2-work')).toBe('');
        expect(await repo.git(repo.root, 'rev-list', '--count', '--first-parent', 'main')).toBe(
          variant % 3 > 0 ? '4' : '3',
        );
        expect(await repo.statusOf('work')).toBe('merged');
      },
    };
  },

  async remove({ repo, variant }) {
    const worktree = await finishedTask(repo);
    const isPrecious = variant % 3 === 2;
    if (!isPrecious) await repo.call('task.merge', { task: { slug: 'work' }, squash: variant % 3 === 1 });
    return {
      command: ['rm', 'work'],
      alreadyDone: isPrecious ? /1 commit not merged/ : /task not found/,
      async check() {
        const branches = await repo.git(repo.root, 'branch', '--list', 'agency/2-*');
        expect(countWith(isPrecious ? worktree : repo.root, 'new')).toBe(FILES);
        expect([existsSync(worktree), branches !== '']).toEqual([isPrecious, isPrecious]);
        expect(readdirSync(`${repo.root}/.git/worktrees`)).toHaveLength(isPrecious ? 2 : 1);
        if (!isPrecious) await repo.agency(['restore', 'work'], { reject: true });
        await expectWholeTask(repo, worktree, true);
      },
    };
  },

  async restore({ repo, variant }) {
    const worktree = await finishedTask(repo);
    const force = variant % 2 === 0;
    if (!force) await repo.call('task.merge', { task: { slug: 'work' } });
    await repo.call('task.remove', { task: { slug: 'work' }, force });
    return {
      command: ['restore', 'work'],
      alreadyDone: /no removed task is called work|task not found/,
      check: () => expectWholeTask(repo, worktree, !force),
    };
  },
};

async function expectWholeTask(repo, worktree, hasIgnoredFile) {
  expect(countWith(worktree, 'new')).toBe(FILES);
  const state = await repo.git(worktree, 'status', '--porcelain', '--branch', '--ignored');
  expect(state).toBe(`## agency/2-work${hasIgnoredFile ? '\n!! .env' : ''}`);
}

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
    const { command, alreadyDone, check } = await PLAYS[operation]({ repo, variant });
    const host = await repo.hostPid();

    const client = repo.agency(command);
    const isOver = () => client.exitCode !== null || client.signalCode !== null;
    await spinUntil(() => gitsUnder(host).length > 0 || isOver());
    const began = performance.now();
    if (victim) await delay((spans[operation] * percent) / 100);
    const landed = victim && (await strike(victim, { host, client, isOver }));
    await client;
    const spanMs = performance.now() - began;
    if (landed && victim.includes('host')) await until(async () => !(await isAlive(host)));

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

/** A repository in which a person has unsaved work, and so has another task. */
async function furnish(scene) {
  const repo = await openRepository(scene);
  writeFileSync(`${scene.home}/.gitconfig`, '[user]\nname = test\nemail = test@example.invalid\n');
  await newTask(repo, 'other');
  await runOnce(repo, 'other');
  writeFileSync(`${repo.root}/.agency/worktrees/1-other/draft.txt`, 'theirs');
  writeAll(repo.root, 'old');
  writeFileSync(`${repo.root}/notes.txt`, 'committed');
  await repo.git(repo.root, 'add', 'src', 'notes.txt');
  await repo.git(repo.root, 'commit', '-q', '-m', 'Fill');
  writeFileSync(`${repo.root}/notes.txt`, 'mine');
  return repo;
}

async function checkBystanders(repo) {
  expect(readFileSync(`${repo.root}/notes.txt`, 'utf8')).toBe('mine');
  expect(readFileSync(`${repo.root}/.agency/worktrees/1-other/draft.txt`, 'utf8')).toBe('theirs');
  expect(await repo.git(repo.root, 'status', '--porcelain', '--', '.', ':!.agency')).toBe(' M notes.txt');
  await repo.git(repo.root, 'fsck', '--connectivity-only');
}

function newTask(repo, slug) {
  const params = { slug, title: slug, base_branch: 'main', agent: 'fake' };
  return existsSync(repo.socket)
    ? repo.call('task.new', params)
    : repo.agency(['new', slug], { reject: true });
}

async function runOnce(repo, slug) {
  await repo.call('task.start', { task: { slug } });
  await repo.call('task.stop', { task: { slug } });
}

async function finishedTask(repo) {
  const worktree = `${repo.root}/.agency/worktrees/2-work`;
  await newTask(repo, 'work');
  await runOnce(repo, 'work');
  writeAll(worktree, 'new');
  writeFileSync(`${worktree}/src/added.txt`, 'added');
  await repo.git(worktree, 'add', '.');
  await repo.git(worktree, 'commit', '-q', '-m', 'Work');
  appendFileSync(`${repo.root}/.git/info/exclude`, '.env\n');
  writeFileSync(`${worktree}/.env`, 'only here');
  return worktree;
}

function writeAll(folder, word) {
  for (let index = 0; index < FILES; index++) {
    mkdirSync(`${folder}/src/${index % 20}`, { recursive: true });
    writeFileSync(`${folder}/${name(index)}`, `${word} ${index}\n`);
  }
}

function countWith(folder, word) {
  const files = Array.from({ length: FILES }, (_, index) => [
    `${folder}/${name(index)}`,
    `${word} ${index}\n`,
  ]);
  return files.filter(([file, text]) => existsSync(file) && readFileSync(file, 'utf8') === text).length;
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
