import { nameOf, type TaskStatus } from '../../../contract/tasks/tasks.ts';
import { LogFile } from '../../../system/log-file.ts';
import { ifPossible } from '../../../system/log.ts';
import { createStateFolder, stateFile } from '../../../system/paths.ts';
import { appendWhole } from '../../../system/whole-file.ts';
import type { AgencyConfig } from '../config.ts';
import { agencyPath, type TaskPlace } from '../layout.ts';

export const hostLog = new LogFile(stateFile('hostLog'));

/** The host has no stderr. */
export function writeHostLog(line: string): void {
  try {
    createStateFolder(); // The log would make the folder itself, but not private.
    hostLog.write(line);
  } catch {
    // There is nowhere left to report this, and it must not end a session.
  }
}

/** To the project's own log. */
export function logStatus(task: TaskPlace, status: TaskStatus, level: AgencyConfig['log_level']): void {
  const isRoutine = status !== 'failed';
  if (level === 'off' || (level === 'warn' && isRoutine)) return;
  const line = JSON.stringify({
    timestamp: new Date().toISOString(),
    level: isRoutine ? 'info' : 'warn',
    task: nameOf(task),
    status,
  });
  ifPossible(`log the status of ${nameOf(task)}`, () =>
    appendWhole(agencyPath(task.home, 'logs.jsonl'), `${line}\n`),
  );
}
