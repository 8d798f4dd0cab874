import { uptime } from 'node:os';
import * as z from 'zod';
import { DAY_MS, SECOND_MS } from '../contract/units.ts';
import { readJson } from './files.ts';
import { ifPossible } from './log.ts';
import { stateFile, writeStateFile } from './paths.ts';

// A clock can be weeks ahead for a while, and whatever is deleted for its age in that while is gone for good.
// So such deletions go by a time that moves on with the machine's uptime, which nobody sets.

/** After a jump, the clock is believed once this much uptime has passed. Whoever set it wrong has noticed by then. */
const PROBATION_MS = DAY_MS;

const stateSchema = z.object({
  version: z.literal(1),
  trusted: z.number(),
  /** What the clock said when its probation began, moved on by the uptime since. */
  claimed: z.number(),
  probation_ms: z.number(),
  uptime_ms: z.number(),
});
export type ClockState = z.infer<typeof stateSchema>;

/** A time that has surely passed. It is the clock's own, except for a day or two after a jump or a shutdown. */
export function trustedTime(now = Date.now()): number {
  const saved = readJson(stateFile('clock'), stateSchema) ?? undefined;
  const state = advanceClock(saved, now, uptime() * SECOND_MS);
  ifPossible('note what the clock says', () => writeStateFile('clock', JSON.stringify(state)));
  return state.trusted;
}

export function advanceClock(saved: ClockState | undefined, now: number, uptimeMs: number): ClockState {
  const afresh = { version: 1, claimed: now, probation_ms: 0, uptime_ms: uptimeMs } as const;
  if (!saved) return { ...afresh, trusted: 0 };

  const hasRebooted = uptimeMs < saved.uptime_ms;
  const passedMs = hasRebooted ? uptimeMs : uptimeMs - saved.uptime_ms;
  const claimed = Math.min(now, saved.claimed + passedMs);
  const probationMs = saved.probation_ms + passedMs;
  if (probationMs >= PROBATION_MS) return { ...afresh, trusted: claimed };
  return { ...afresh, trusted: Math.min(now, saved.trusted + passedMs), claimed, probation_ms: probationMs };
}
