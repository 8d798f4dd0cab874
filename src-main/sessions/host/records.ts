import { appendFileSync, existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { TaskStatus } from '../../contract/sessions/sessions.ts';
import type { HostedPtys } from '../../processes/hosted-ptys.ts';
import { createStateFolder, stateFile } from '../../settings/paths.ts';
import { readTextFile } from '../../settings/toml-file.ts';
import type { AgencyConfig } from '../config.ts';
import { agencyPath } from '../layout.ts';

const MAX_PROJECTS = 50;

/** For what only describes the sessions: a full disk or a broken file must never end one. */
export function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The projects that the app lists, most recently added first. */
export function knownProjects(): string[] {
  const roots = ifPossible(() => readTextFile(stateFile('projects')))?.split('\n') ?? [];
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
  ifPossible(() => appendFileSync(agencyPath(root, 'logs.jsonl'), `${line}\n`));
}

function writeState(name: 'projects' | 'hostedPtys', text: string): void {
  ifPossible(() => {
    createStateFolder();
    writeFileAtomic.sync(stateFile(name), `${text}\n`, { fsync: false });
  });
}
