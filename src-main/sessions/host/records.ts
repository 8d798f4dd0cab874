import { appendFileSync, existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { TaskStatus } from '../../contract/sessions/tasks.ts';
import type { HostedPtys } from '../../processes/hosted-ptys.ts';
import { createStateFolder, stateFile } from '../../settings/paths.ts';
import { readTextFile } from '../../settings/toml-file.ts';
import { LogFile } from '../../system/log-file.ts';
import { logFailure } from '../../system/log.ts';
import type { AgencyConfig } from '../config.ts';
import { agencyPath } from '../layout.ts';

/** Each one's task files are read whenever the app lists the tasks. */
const MAX_PROJECTS = 50;

const hostLog = new LogFile(stateFile('hostLog'));

/** The host has no stderr. Its log is created with the first line. */
export function writeHostLog(line: string): void {
  try {
    createStateFolder(); // The log would make the folder itself, but not private.
    hostLog.write(line);
  } catch {
    // There is nowhere left to report this, and it must not end a session.
  }
}

export function closeHostLog(): Promise<void> {
  return hostLog.close();
}

/**
 * For what only describes the sessions: a full disk or a broken file must never end one.
 * `what` completes "could not …" in the log.
 */
export function ifPossible<Result>(what: string, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    logFailure(`could not ${what}`, error);
    return undefined;
  }
}

/** The projects that the app lists, most recently added first. */
export function knownProjects(): string[] {
  const text = ifPossible('read the list of projects', () => readTextFile(stateFile('projects')));
  const roots = text?.split('\n') ?? [];
  return roots.filter((root) => root !== '' && existsSync(agencyPath(root)));
}

export function rememberProject(root: string): void {
  const known = knownProjects();
  if (!known.includes(root)) writeState('projects', [root, ...known].slice(0, MAX_PROJECTS).join('\n'));
}

/** Tells the watchdog which task each of our PTYs belongs to. */
export function publishPtys(tasks: HostedPtys['tasks']): void {
  writeState('hostedPtys', JSON.stringify({ pid: process.pid, tasks } satisfies HostedPtys));
}

export function logStatus(
  root: string,
  level: AgencyConfig['log_level'],
  task: string,
  status: TaskStatus,
): void {
  const isRoutine = status !== 'failed';
  if (level === 'off' || (level === 'warn' && isRoutine)) return;
  const line = JSON.stringify({
    timestamp: new Date().toISOString(),
    level: isRoutine ? 'info' : 'warn',
    task,
    status,
  });
  ifPossible(`log the status of ${task}`, () => appendFileSync(agencyPath(root, 'logs.jsonl'), `${line}\n`));
}

function writeState(name: 'projects' | 'hostedPtys', text: string): void {
  ifPossible(`write ${stateFile(name)}`, () => {
    createStateFolder();
    writeFileAtomic.sync(stateFile(name), `${text}\n`, { fsync: false });
  });
}
