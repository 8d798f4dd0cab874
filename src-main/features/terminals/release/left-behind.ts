import * as z from 'zod';
import { releaseRouteSchema, type ReleaseRoute } from '../../../contract/remedies/details.ts';
import { HOUR_MS } from '../../../contract/units.ts';
import type { ObservedPty, PtyId } from '../../../core/processes/observation.ts';
import { readJson } from '../../../system/files.ts';
import { ifPossible } from '../../../system/log.ts';
import { stateFile, writeStateFile } from '../../../system/paths.ts';
import { WHY_LEFT, type WhyLeft } from './job.ts';

// Why a release left a PTY often shows only from inside the process, so no later scan could tell.

/** The process may have read its output by then, or stopped watching. A PTY that was kept stays so. */
const WORTH_ANOTHER_TRY_MS = HOUR_MS;

const entrySchema = z.object({
  id: z.string(),
  /** Tells it from a later PTY with its index. */
  stamp: z.number(),
  cause: z.enum(WHY_LEFT),
  route: releaseRouteSchema,
  /** What stopped the release, for one that was left through that. */
  error: z.string().optional(),
  at: z.number(),
});
type Entry = z.infer<typeof entrySchema>;

/** The PTYs that a release has had to leave. */
export type LeftBehind = Map<PtyId, Pick<Entry, 'cause' | 'route' | 'error'>>;

/** Only what still holds of these PTYs. */
export function readLeftBehind(ptys: ObservedPty[]): Map<PtyId, Entry> {
  const entries = readJson(stateFile('leftPtys'), z.array(entrySchema)) ?? [];
  if (entries.length === 0) return new Map();
  const stamps = new Map(ptys.map(({ id, node }) => [id, node?.stamp]));
  const isCurrent = ({ cause, at }: Entry): boolean =>
    cause === 'kept' || Date.now() - at < WORTH_ANOTHER_TRY_MS;
  const holding = entries.filter((entry) => stamps.get(entry.id) === entry.stamp && isCurrent(entry));
  return new Map(holding.map((entry) => [entry.id, entry]));
}

interface Attempted {
  tried: ObservedPty[];
  /** Of those that stayed. */
  causes: Map<PtyId, WhyLeft>;
  route: ReleaseRoute;
  error: string | undefined;
}

/** Replaces what was known of every PTY that was tried. */
export function recordLeftBehind(ptys: ObservedPty[], { tried, causes, route, error }: Attempted): void {
  const entries = readLeftBehind(ptys);
  for (const { id, node } of tried) {
    // This process may have given up what another had to keep.
    if (entries.get(id)?.cause === 'kept') continue;
    entries.delete(id);
    const cause = causes.get(id);
    // One that has changed is another PTY by now, or in use.
    if (!node || !cause || cause === 'changed') continue;
    entries.set(id, {
      id,
      stamp: node.stamp,
      cause,
      route,
      at: Date.now(),
      ...(cause === 'failed' && { error }),
    });
  }
  const text = JSON.stringify([...entries.values()]);
  ifPossible('record what the release left', () => writeStateFile('leftPtys', text));
}
