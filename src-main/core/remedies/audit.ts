import { statSync } from 'node:fs';
import { auditEntrySchema, type AuditEntry } from '../../contract/audit/entry.ts';
import { processKey, type ProcessRef } from '../../contract/processes/process.ts';
import type { Plan } from '../../contract/remedies/plan.ts';
import type { Attempt } from '../../contract/remedies/result.ts';
import { stringifyForStorage } from '../../contract/text/for-storage.ts';
import { KIB } from '../../contract/units.ts';
import { linesFromEnd } from '../../system/lines-from-end.ts';
import { ifPossible } from '../../system/log.ts';
import { createStateFolder, stateFile } from '../../system/paths.ts';
import { appendWhole, PRIVATE_FILE } from '../../system/whole-file.ts';
import { outlineCommand } from '../processes/command-outline.ts';

/** Over a thousand remedies, so that days of auto-release do not push the others out of Activity. */
const RECENT_KIB = 2048;
/** An intent comes before its outcome, and a clock that was wrong for a while puts entries out of order. */
const MARGIN_ENTRIES = 2000;

/** Who asked: a command such as `clean --pid`, or `dashboard`, `observer` or `auto-kill`. */
export type Route = string;

/** Throws when they are not on disk, and then nothing may be done. */
export function recordIntents({ remedy, targets }: Plan, route: Route): void {
  appendAudit(targets.map((target) => ({ event: 'intent', route, remedy, ...target })));
}

/** Never throws: the intents are recorded and carried out, so the result must still reach the caller. */
export function recordOutcomes(remedy: string, attempts: Attempt[], route: Route): void {
  const shared = { event: 'outcome', route, remedy } as const;
  const outcomes = attempts.map(({ success: _success, ...rest }) => ({ ...shared, ...rest }));
  ifPossible('add an outcome to the audit trail', () => appendAudit(outcomes));
}

/** Returns once the entries are on disk, and throws when they are not. */
export function appendAudit(entries: Omit<AuditEntry, 'version' | 'time'>[]): void {
  const time = new Date().toISOString();
  const lines = entries.map((entry) => `${stringifyForStorage({ version: 1, time, ...entry })}\n`);
  // A crash can leave half a line, which must not swallow the next entry.
  const [unfinished] = linesFromEnd(stateFile('audit'));
  if (unfinished) lines.unshift('\n');
  createStateFolder();
  appendWhole(stateFile('audit'), lines.join(''), { mode: PRIVATE_FILE, flush: true });
}

/** Changes with each entry, whichever process writes it. */
export function auditRevision(): number | undefined {
  return statSync(stateFile('audit'), { throwIfNoEntry: false })?.size;
}

/** Oldest first. */
export function readRecentAudit(): AuditEntry[] {
  const entries: AuditEntry[] = [];
  let bytes = 0;
  for (const line of linesFromEnd(stateFile('audit'))) {
    bytes += line.length;
    if (bytes > RECENT_KIB * KIB) break;
    entries.push(...parseEntry(line));
  }
  return entries.reverse();
}

/** Oldest first. It has every entry from `since` on, and the intents of their outcomes. */
export function readAuditBackTo(since: number): AuditEntry[] {
  const entries: AuditEntry[] = [];
  let olderInARow = 0;
  for (const line of linesFromEnd(stateFile('audit'))) {
    const [entry] = parseEntry(line);
    if (!entry) continue;
    olderInARow = Date.parse(entry.time) < since ? olderInARow + 1 : 0;
    if (olderInARow > MARGIN_ENTRIES) break;
    entries.push(entry);
  }
  return entries.reverse();
}

/** The keys of those among these processes that Honk has ever set out to end, by any route. */
export function readSignalled(processes: ProcessRef[]): Set<string> {
  const wanted = new Set(processes.map(processKey));
  // Parsing every line of a year's trail would take seconds.
  const mentionsOne = new RegExp(`"pid": ?(${processes.map(({ pid }) => pid).join('|')})\\D`);
  const signalled = new Set<string>();
  for (const line of linesFromEnd(stateFile('audit'))) {
    const [entry] = mentionsOne.test(line) ? parseEntry(line) : [];
    const isEnding = entry?.signal !== undefined && entry.signal !== 'SIGCONT';
    // What survives of a tree is a tree of its own.
    const keys = isEnding ? (entry.members ?? [entry]).map(processKey) : [];
    for (const key of keys) if (wanted.has(key)) signalled.add(key);
  }
  return signalled;
}

/** Empty for a line that a crash has cut short. */
function parseEntry(line: string): AuditEntry[] {
  const entry = auditEntrySchema.safeParse(parseJson(line)).data;
  if (!entry) return [];
  // Version 0.1.0 stored whole command lines, and what is read here is sent on.
  const outline =
    entry.command_outline || outlineCommand({ executable: null, argv: entry.command.split(' ') });
  return [{ ...entry, command: outline, command_outline: outline }];
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
