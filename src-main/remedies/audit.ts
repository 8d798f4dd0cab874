import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import { targetSchema } from '../contract/remedies/ending.ts';
import { createStateFolder, stateFile } from '../settings/paths.ts';

const RECENT_BYTES = 512 * 1024;

/** Who asked for a process to be ended. */
export type Route = 'clean' | 'clean --pid' | 'dashboard' | 'observer' | 'watch' | 'auto-kill' | 'agency';

const entrySchema = targetSchema.extend({
  version: z.literal(1),
  time: z.iso.datetime(),
  /** An `intent` is written before the signal, and its `outcome` afterwards. */
  event: z.enum(['intent', 'outcome']),
  route: z.string(),
  outcome: z.enum(['planned', 'ended', 'survived', 'denied', 'vanished', 'resumed']).optional(),
});
export type AuditEntry = z.infer<typeof entrySchema>;

/** Returns once the entries are on disk, and throws when they are not. */
export function appendAudit(entries: Omit<AuditEntry, 'version' | 'time'>[]): void {
  const time = new Date().toISOString();
  const lines = entries.map((entry) => `${JSON.stringify({ version: 1, time, ...entry })}\n`);
  // A full disk can leave half a line, which must not swallow the next entry.
  if (!['', '\n'].includes(readTail(1))) lines.unshift('\n');
  createStateFolder();
  appendFileSync(stateFile('audit'), lines.join(''), { mode: 0o600, flush: true });
}

/** Oldest first, passing over any line that was cut short. */
export function readRecentAudit(): AuditEntry[] {
  return readTail(RECENT_BYTES)
    .split('\n')
    .flatMap((line) => {
      try {
        return [entrySchema.parse(JSON.parse(line))];
      } catch {
        return [];
      }
    });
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
