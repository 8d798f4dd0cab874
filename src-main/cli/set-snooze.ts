import { JSONRPCErrorCode, JSONRPCErrorException } from 'json-rpc-2.0';
import { errorMessage } from '../contract/text/display-text.ts';
import { Snoozes } from '../monitor/alerts/snoozes.ts';
import { ask, findMonitors, type Role, type RoleStatus } from '../monitor/control.ts';
import { History } from '../monitor/history/history.ts';
import { stateFile } from '../settings/paths.ts';
import { CommandError, EXIT } from './command-result.ts';

export interface SnoozeChange {
  /** Who was told. With nobody, the next monitor finds it in the history. */
  monitor: Role | null;
  wasSnoozed: boolean;
  until: number | null;
}

export async function setSnooze(key: string, snoozed: boolean): Promise<SnoozeChange> {
  try {
    return (await tellMonitor(key, snoozed)) ?? leaveInHistory(key, snoozed);
  } catch (error) {
    const isTooOld = error instanceof JSONRPCErrorException && error.code === JSONRPCErrorCode.MethodNotFound;
    const why = isTooOld
      ? 'the monitor is an older Honk, which cannot be told. Restart it, and try again'
      : errorMessage(error);
    throw new CommandError(EXIT.system, 'failed', `That did not work: ${why}`);
  }
}

/** Null when nothing is watching. */
async function tellMonitor(key: string, snoozed: boolean): Promise<SnoozeChange | null> {
  const monitors = await findMonitors();
  const { inCharge } = monitors;
  if (!inCharge) return null;
  const isHeard = await ask<boolean>(inCharge, 'snooze', { key, snoozed });
  if (!isHeard) throw new Error('the app and the daemon were changing places. Try again');
  const after = await ask<RoleStatus>(inCharge, 'status');
  const wasSnoozed = monitors[inCharge]?.snoozed?.[key] !== undefined;
  return { monitor: inCharge, wasSnoozed, until: after?.snoozed?.[key] ?? null };
}

function leaveInHistory(key: string, snoozed: boolean): SnoozeChange {
  const history = new History(stateFile('history'), { mayRepair: false });
  try {
    const snoozes = new Snoozes(history);
    const wasSnoozed = key in snoozes.current();
    if (snoozed || wasSnoozed) snoozes.set(key, snoozed);
    if (history.warnings.length > 0) throw new Error(history.warnings.join(' '));
    return { monitor: null, wasSnoozed, until: snoozes.current()[key] ?? null };
  } finally {
    history.close();
  }
}
