import type { Pool } from '../../contract/processes/process.ts';
import type { DetailReader } from './details.ts';
import type { Depth, EvidenceByProcess, Observation, ObservedProcess } from './observation.ts';

/** Reads one operating system. */
export interface Probe {
  /** Rejects when the scan fails: an empty observation always means an empty machine. */
  observe(depth: Depth): Promise<Observation>;
  /** Takes a closer look at some processes of the latest observation. */
  examine(subjects: ObservedProcess[]): Promise<EvidenceByProcess>;
  readonly details: DetailReader;
  /** The kernel's own count, cheap enough to read every second. */
  countPtys(): number;
  /** The pool alone, where that can be had when a scan cannot. */
  readPool?(): Promise<Pool>;
  /** The start id of the live process with this PID, or null when there is none. */
  identify(pid: number): Promise<string | null>;
}
