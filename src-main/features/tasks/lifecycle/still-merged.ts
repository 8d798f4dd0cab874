import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../../contract/collections.ts';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { ifPossible, logFailure } from '../../../system/log.ts';
import { createSerial } from '../../../system/serial.ts';
import { localRef, remoteRef, tipsOfBase } from '../git/branches.ts';
import { adminFolderOf } from '../git/links.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { ownTips } from '../worktrees/risks.ts';
import { mergeStateIn } from './merge-state.ts';
import { readRecord } from './record.ts';
import { StampedCache } from './stamped-cache.ts';
import { gitFor, type Task } from './task.ts';
import { untouchedSinceMerge } from './untouched.ts';

/** Where git has the branches that it keeps in no file of their own. */
const REF_STORES = ['packed-refs', 'reftable/tables.list'];
const HEAD_LOGS = ['logs/HEAD', 'reftable/tables.list'];

/** Each answer takes several runs of git. */
const cache = new StampedCache<Promise<boolean>>();
const inTurn = createSerial();
/** A list asks about all its tasks at once, and the first turn then sorts out the easy ones. */
const waiting = new Set<Task>();
const untouched = new WeakSet<Task>();

/** For a task whose file says merged. A later commit in the task, or a revert in its base, makes that untrue. */
export function isStillMerged(task: Task): Promise<boolean> {
  const { gitFolder } = task.repository;
  if (!gitFolder) return Promise.resolve(true);
  return cache.obtain(task.file, stampOf(task, gitFolder), () => {
    waiting.add(task);
    return inTurn(() => findOut(task)).catch((error: unknown) => {
      logFailure(`could not check that ${nameOf(task)} is still merged`, error);
      cache.delete(task.file);
      return true;
    });
  });
}

async function findOut(task: Task): Promise<boolean> {
  const byHome = groupBy(waiting, ({ home }) => home);
  waiting.clear();
  for (const tasks of byHome.values()) {
    const found = await ifPossible('check the merged tasks together', () =>
      untouchedSinceMerge(gitFor(tasks[0]), tasks),
    );
    for (const each of found ?? []) untouched.add(each);
  }
  return untouched.delete(task) || askGit(task);
}

async function askGit(task: Task): Promise<boolean> {
  const git = gitFor(task);
  const bases = await tipsOfBase(git, task.base_branch);
  // A base branch is often deleted once it has been merged itself.
  if (bases.length === 0) return true;
  for (const tip of await ownTips(git, task)) {
    if ((await mergeStateIn(git, task, bases, tip)) !== 'merged') return false;
  }
  return true;
}

/** It changes whenever the task or its base moves, since git replaces a ref's file to change it. */
function stampOf(task: Task, gitFolder: string): string {
  const branches = [localRef(branchOf(task)), localRef(task.base_branch), remoteRef(task.base_branch)];
  const adminFolder = adminFolderOf(worktreeOf(task)) ?? gitFolder;
  const files = [
    ...[...branches, ...REF_STORES].map((ref) => path.join(gitFolder, ref)),
    ...HEAD_LOGS.map((log) => path.join(adminFolder, log)),
  ];
  const states = files.map((file) => existsSync(file) && statSync(file).ctimeMs);
  return [task.base_branch, readRecord(task).merged?.into, ...states].join(' ');
}
