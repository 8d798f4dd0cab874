import * as z from 'zod';
import { MIB, PERCENT, SECOND_MS } from '../../../contract/units.ts';
import type { ObservedProcess } from '../observation.ts';

const SECOND_MICROS = 1_000_000;

const rowSchema = z.object({
  pid: z.int().positive(),
  parent_pid: z.int(),
  uid: z.int(),
  start_secs: z.int(),
  start_micros: z.int(),
  state: z.enum(['running', 'sleeping', 'stopped', 'zombie']),
  terminal: z.int(),
  /** An older helper has none. */
  session_id: z.int().optional(),
  leads_session: z.boolean(),
  forked_without_exec: z.boolean(),
  ignores_hangup: z.boolean(),
  cpu_secs: z.number(),
  resident_bytes: z.number(),
  executable: z.string().optional(),
  folder: z.string().optional(),
  argv: z.array(z.string()),
  descriptors: z.array(z.object({ fd: z.int(), index: z.int(), master: z.boolean() })).optional(),
  /** The step of reading it that got no answer in time. */
  stalled: z.enum(['descriptors', 'arguments', 'executable', 'folder']).optional(),
});
export const scanSchema = z.object({ pool_max: z.int().positive(), processes: z.array(rowSchema) });

export function toObservedProcess(row: z.infer<typeof rowSchema>, now: number): ObservedProcess {
  const ageSecs = Math.max(0, now / SECOND_MS - row.start_secs - row.start_micros / SECOND_MICROS);
  // A program that set its title leaves empty arguments behind.
  const argv = row.argv.slice(0, row.argv.findLastIndex(Boolean) + 1);
  return {
    pid: row.pid,
    parentPid: row.parent_pid,
    uid: row.uid,
    // Whole seconds, as `ps` has them, so that a process keeps its identity when the probes take turns.
    startId: String(row.start_secs),
    ageSecs,
    state: row.state,
    leadsSession: row.leads_session,
    sessionId: row.session_id,
    forkedWithoutExec: row.forked_without_exec,
    ignoresHangup: row.ignores_hangup,
    controllingPty: row.terminal < 0 ? null : String(row.terminal),
    executable: row.executable ?? null,
    argv,
    folder: row.folder ?? null,
    cpuPercent: (row.cpu_secs / Math.max(ageSecs, 1)) * PERCENT,
    // Zero is what the helper prints for a process that it may not read.
    cpuSecs: row.cpu_secs > 0 ? row.cpu_secs : undefined,
    memoryMb: row.resident_bytes / MIB,
    descriptors:
      row.descriptors
        ?.filter(({ index }) => index >= 0)
        .map(({ fd, index, master }) => ({ fd, pty: String(index), end: master ? 'master' : 'slave' })) ??
      null,
    holdsDevTty: row.descriptors?.some(({ index }) => index < 0) ?? false,
    hasStalled: row.stalled !== undefined,
  };
}
