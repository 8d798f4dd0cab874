import { processKey, type ProcessRef } from '../processes/process-ref.ts';
import type { Finding } from './findings.ts';

/** When each snooze ends, by its key. */
export type Snoozed = Record<string, number>;

/** Snoozing this key is the pause: no alerts and nothing automatic, while scans go on. */
export const EVERYTHING = 'everything';

/** By the clock, since a snooze may have ended since the snapshot. */
export function isSnoozed(snoozed: Snoozed, key: string | undefined, now = Date.now()): boolean {
  return key !== undefined && (snoozed[key] ?? 0) > now;
}

/** The key that a process's finding has when it is in no group. */
export function ownKey(subject: ProcessRef): string {
  return `finding:${processKey(subject)}`;
}

/** The PID in such a key, or null for any other. */
export function pidInKey(key: string): number | null {
  return Number(/^finding:(\d+):/.exec(key)?.[1]) || null;
}

/** All that snoozing this key covers. A process that outgrows its group gets a key of its own, and must stay snoozed. */
export function keysCoveredBy(key: string, findings: Finding[]): string[] {
  const members = findings.flatMap(({ snoozeKey, processes = [] }) => (snoozeKey === key ? processes : []));
  return [...new Set([key, ...members.map(ownKey)])];
}
