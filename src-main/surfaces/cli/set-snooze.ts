import { JSONRPCErrorCode, JSONRPCErrorException } from 'json-rpc-2.0';
import type { NonEmpty } from '../../contract/collections.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { Snoozes } from '../../core/monitor/alerts/snoozes.ts';
import { ask, findMonitors, type Role, type RoleStatus } from '../../core/monitor/control.ts';
import { History } from '../../core/monitor/history/history.ts';
import { stateFile } from '../../system/paths.ts';
import { CommandError, EXIT } from './command-result.ts';

export interface SnoozeChange {
  /** Who was told. With nobody, the next monitor finds it in the state folder. */
  monitor: Role | null;
  wasSnoozed: boolean;
  until: number | null;
  /** Why it will not outlive a restart. */
  warning: string | null;
}

/** The first key is the one that is reported on. */
export async function setSnooze(keys: NonEmpty<string>, snoozed: boolean): Promise<SnoozeChange> {
  try {
    return (await tellMonitor(keys, snoozed)) ?? leaveForNextMonitor(keys, snoozed);
  } catch (error) {
    const isTooOld = error instanceof JSONRPCErrorException && error.code === JSONRPCErrorCode.MethodNotFound;
    const why = isTooOld
      ? 'the monitor is an older Honk, which cannot be told. Restart it, and try again'
      : errorMessage(error);
    throw new CommandError(EXIT.system, 'failed', `That did not work: ${why}`);
  }
}

/** Null when nothing is watching. */
async function tellMonitor(keys: NonEmpty<string>, snoozed: boolean): Promise<SnoozeChange | null> {
  const monitors = await findMonitors();
  const { inCharge } = monitors;
  if (!inCharge) return null;
  const [key, ...also] = keys;
  const reply = await ask<{ warning: string | null }>(inCharge, 'snooze', { key, also, snoozed });
  if (!reply) throw new Error(`the ${inCharge} has just stopped. Try again`);
  const after = await ask<RoleStatus>(inCharge, 'status');
  const wasSnoozed = monitors[inCharge]?.snoozed?.[key] !== undefined;
  return { monitor: inCharge, wasSnoozed, until: after?.snoozed?.[key] ?? null, warning: reply.warning };
}

function leaveForNextMonitor(keys: NonEmpty<string>, snoozed: boolean): SnoozeChange {
  const history = new History(stateFile('history'), { mayRepair: false });
  try {
    const [key] = keys;
    const snoozes = new Snoozes(history);
    const wasSnoozed = key in snoozes.current();
    if (snoozed || wasSnoozed) snoozes.set(keys, snoozed);
    if (snoozes.warning) throw new Error(snoozes.warning);
    return { monitor: null, wasSnoozed, until: snoozes.current()[key] ?? null, warning: null };
  } finally {
    history.close();
  }
}
