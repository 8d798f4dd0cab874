import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import * as z from 'zod';
import { processKey } from '../contract/processes/process-ref.ts';
import { targetSchema, type Plan } from '../contract/remedies/plan.ts';
import { attemptSchema, type Attempt } from '../contract/remedies/result.ts';
import { KIB } from '../contract/units.ts';
import { createStateFolder, stateFile } from '../settings/paths.ts';
import { PRIVATE_FILE } from '../system/file-modes.ts';
import { logFailure } from '../system/log.ts';
import { appendWhole } from '../system/whole-file.ts';

/** Over a thousand remedies, so that days of auto-release do not push the others out of Activity. */
const RECENT_KIB = 2048;

/** Who asked: a command such as `clean --pid`, or `dashboard`, `observer` or `auto-kill`. */
export type Route = string;

const entrySchema = targetSchema.extend({
  version: z.literal(1),
  time: z.iso.datetime(),
  /** An `intent` is written before anything is done, and its `outcome` afterwards. */
  event: z.enum(['intent', 'outcome']),
  route: z.string(),
  outcome: z.string().optional(),
  // The session host's entries, and those of the first release, have neither of these.
  remedy: z.string().optional(),
  summary: z.string().optional(),
  ...attemptSchema.pick({ paused_ms: true, given_up: true, freed_ptys: true }).shape,
  /** By all the targets of one action. They may have shared PTYs, so it is not the sum of theirs. */
  freed_together: z.int().optional(),
});
export type AuditEntry = z.infer<typeof entrySchema>;

/** Throws when they are not on disk, and then nothing may be done. */
export function recordIntents({ remedy, targets }: Plan, route: Route): void {
  appendAudit(targets.map((target) => ({ event: 'intent', route, remedy, ...target })));
}

/** Never throws: the intents are recorded and carried out, so the result must still reach the caller. */
export function recordOutcomes(
  remedy: string,
  attempts: (Attempt & Pick<AuditEntry, 'freed_together'>)[],
  route: Route,
): void {
  try {
    appendAudit(
      attempts.map(({ success: _success, ...rest }) => ({ event: 'outcome', route, remedy, ...rest })),
    );
  } catch (error) {
    logFailure('An outcome is missing from the audit trail', error);
  }
}

/** Returns once the entries are on disk, and throws when they are not. */
export function appendAudit(entries: Omit<AuditEntry, 'version' | 'time'>[]): void {
  const time = new Date().toISOString();
  const lines = entries.map((entry) => `${JSON.stringify({ version: 1, time, ...entry })}\n`);
  // A crash can leave half a line, which must not swallow the next entry.
  if (!['', '\n'].includes(readTail(1))) lines.unshift('\n');
  createStateFolder();
  appendWhole(stateFile('audit'), lines.join(''), { mode: PRIVATE_FILE, flush: true });
}

/** Changes with each entry, whichever process writes it. */
export function auditRevision(): number | undefined {
  return statSync(stateFile('audit'), { throwIfNoEntry: false })?.size;
}

/** Oldest first. */
export function readRecentAudit(): AuditEntry[] {
  return readEntries(RECENT_KIB * KIB);
}

/** Oldest first. It has every entry from `since` on, and may begin earlier. */
export function readAuditBackTo(since: number): AuditEntry[] {
  const size = statSync(stateFile('audit'), { throwIfNoEntry: false })?.size ?? 0;
  for (let bytes = RECENT_KIB * KIB; ; bytes *= 2) {
    const entries = readEntries(bytes);
    const reachesBack = entries[0] !== undefined && Date.parse(entries[0].time) < since;
    if (reachesBack || bytes >= size) return entries;
  }
}

/** The keys of all the processes that Honk has ever set out to end, by any route. */
export function readSignalled(): Set<string> {
  const endings = readEntries(Infinity).filter(({ signal }) => signal !== undefined && signal !== 'SIGCONT');
  return new Set(endings.map(processKey));
}

function readEntries(lastBytes: number): AuditEntry[] {
  const lines = readTail(lastBytes).split('\n');
  return lines.flatMap((line) => parseEntry(line) ?? []);
}

/** Null for a line that was cut short, by a crash or by reading from the middle of the file. */
function parseEntry(line: string): AuditEntry | null {
  try {
    return entrySchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

function readTail(bytes: number): string {
  if (!existsSync(stateFile('audit'))) return '';
  const fd = openSync(stateFile('audit'), 'r');
  try {
    const { size } = fstatSync(fd);
    const tail = Buffer.alloc(Math.min(size, bytes));
    readSync(fd, tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } finally {
    closeSync(fd);
  }
}
