import { nameOf, type TaskStatus } from '../../../contract/tasks/tasks.ts';
import { LogFile } from '../../../system/log-file.ts';
import { ifPossible } from '../../../system/log.ts';
import { stateFile } from '../../../system/paths.ts';
import { appendWhole } from '../../../system/whole-file.ts';
import type { AgencyConfig } from '../config.ts';
import { agencyPath, type TaskPlace } from '../layout.ts';

export const hostLog = new LogFile(stateFile('hostLog'));

/** To the project's own log. */
export function logStatus(task: TaskPlace, status: TaskStatus, level: AgencyConfig['log_level']): void {
  const isRoutine = status !== 'failed';
  if (level === 'off' || (level === 'warn' && isRoutine)) return;
  const timestamp = new Date().toISOString();
  const line = JSON.stringify({ timestamp, level: isRoutine ? 'info' : 'warn', task: nameOf(task), status });
  ifPossible(`log the status of ${nameOf(task)}`, () =>
    appendWhole(agencyPath(task.home, 'logs.jsonl'), `${line}\n`),
  );
}
