import { existsSync } from 'node:fs';
import * as z from 'zod';
import { keyOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { ProcessTree } from '../../../core/processes/process-tree.ts';
import { readJson } from '../../../system/files.ts';
import { stateFile, writeStateFile } from '../../../system/paths.ts';

/** Each has a file of its own, so that none overwrites what another has seen. */
const WITNESSES = ['seenByMonitor', 'seenByHost', 'seenByRemedy'] as const;
export type Witness = (typeof WITNESSES)[number];

// Every process is named by its PID and start time.
const sightingSchema = z.object({
  /** Null when only its task is known. */
  agent: z.string().nullable(),
  /** The agent's own processes, such as a launcher and its worker. It lives while any of them does. */
  family: z.array(z.string()),
  worktree: z.string().nullable(),
  members: z.array(z.string()),
  /** Those of the members that were its tool servers, with the agent itself at the other end of their stdin. */
  fed: z.array(z.string()),
  /** They were under a host and no agent, so their marks still count for nothing when that host has gone. */
  arePersons: z.boolean().optional(),
});
/** What was seen under one agent. */
export type Sighting = z.infer<typeof sightingSchema>;

const fileSchema = z.object({ version: z.literal(1), sightings: z.array(sightingSchema) });

export class Sightings {
  readonly #byMember = new Map<string, Sighting[]>();
  readonly #fed: Set<string>;
  /** Most processes were never seen under an agent, and this spares making a key for each at every scan. */
  readonly #pids: Set<number>;

  constructor(all: Sighting[]) {
    for (const sighting of all) {
      for (const key of sighting.members) this.#byMember.set(key, [...this.#of(key), sighting]);
    }
    this.#pids = new Set([...this.#byMember.keys()].map((key) => parseInt(key)));
    this.#fed = new Set(all.flatMap(({ fed }) => fed));
  }

  has(subject: ObservedProcess): boolean {
    return this.#pids.has(subject.pid) && this.#byMember.has(keyOf(subject));
  }

  of(subject: ObservedProcess): Sighting[] {
    return this.#of(keyOf(subject));
  }

  wasFed(subject: ObservedProcess): boolean {
    return this.#fed.has(keyOf(subject));
  }

  #of(key: string): Sighting[] {
    return this.#byMember.get(key) ?? [];
  }
}

export function readSightings(): Sightings {
  return new Sightings(WITNESSES.flatMap(readFileOf));
}

/** Adds to what this witness saw before, and forgets the processes that have gone. Throws when it cannot write. */
export function recordSightings(witness: Witness, fresh: Sighting[], tree: ProcessTree): void {
  const before = readFileOf(witness);
  const seenNow = new Set(fresh.flatMap(({ members }) => members));
  const stands = (key: string): boolean => !seenNow.has(key) && tree.withKey(key) !== undefined;
  const earlier = before.map((each) => ({
    ...each,
    members: each.members.filter(stands),
    fed: each.fed.filter(stands),
  }));
  const sightings = [...earlier, ...fresh].filter(({ members }) => members.length > 0);
  if (JSON.stringify(sightings) === JSON.stringify(before)) return;
  // A crash of the machine ends every process that is named here, so the disk need not be waited for.
  writeStateFile(witness, JSON.stringify({ version: 1, sightings }), { flush: false });
}

function readFileOf(witness: Witness): Sighting[] {
  // Most often there is none, and an error costs more than this question.
  if (!existsSync(stateFile(witness))) return [];
  return readJson(stateFile(witness), fileSchema)?.sightings ?? [];
}
