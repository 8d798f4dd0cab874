import type { NonEmpty } from '../../contract/collections.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { Snoozes } from '../../core/monitor/alerts/snoozes.ts';
import { ask, findMonitors, type Role, type RoleStatus } from '../../core/monitor/control.ts';
import { withHistory } from '../../core/monitor/history/history.ts';
import { CommandError, EXIT } from './command-result.ts';

export interface SnoozeChange {
  /** Who was told. With nobody, the next monitor finds it in the state folder. */
  monitor: Role | null;
  wasSnoozed: boolean;
  until: number | null;
  /** Why it will not outlive a restart. */
  warning: string | null;
}

/** The first key is the one that is reported on. `subject` names it in the history, where no monitor can. */
export async function setSnooze(
  keys: NonEmpty<string>,
  snoozed: boolean,
  subject = 'Honk',
): Promise<SnoozeChange> {
  try {
    return (await tellMonitor(keys, snoozed)) ?? leaveForNextMonitor(keys, snoozed, subject);
  } catch (error) {
    throw new CommandError(EXIT.system, 'failed', `That did not work: ${errorMessage(error)}`);
  }
}

/** Null when nothing is watching. */
async function tellMonitor(keys: NonEmpty<string>, snoozed: boolean): Promise<SnoozeChange | null> {
  const monitors = await findMonitors();
  const { inCharge } = monitors;
  if (!inCharge) return null;
  const [key, ...also] = keys;
  const reply = await ask<{ warning: string | null }>(inCharge, 'snooze', { key, also, snoozed });
  if (!reply) throw new Error('Honk’s monitor has just stopped. Try again');
  const after = await ask<RoleStatus>(inCharge, 'status');
  const wasSnoozed = monitors[inCharge]?.snoozed[key] !== undefined;
  return { monitor: inCharge, wasSnoozed, until: after?.snoozed[key] ?? null, warning: reply.warning };
}

function leaveForNextMonitor(keys: NonEmpty<string>, snoozed: boolean, subject: string): SnoozeChange {
  return withHistory((history) => {
    const [key] = keys;
    const snoozes = new Snoozes(history);
    const wasSnoozed = key in snoozes.current();
    if (snoozed || wasSnoozed) snoozes.set(keys, snoozed, { actor: 'cli', subject });
    if (snoozes.warning) throw new Error(snoozes.warning);
    return { monitor: null, wasSnoozed, until: snoozes.current()[key] ?? null, warning: null };
  });
}
