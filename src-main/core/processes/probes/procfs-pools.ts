import { readdirSync, readFileSync, statSync } from 'node:fs';
import { groupBy, type NonEmpty } from '../../../contract/collections.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { Descriptor, Observation, ObservedPty, PtyId } from '../observation.ts';
import { slaveIndex, type Mount } from './procfs-formats.ts';
import type { Mounts } from './procfs-mounts.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

/** Linux refuses the PTY that would reach `kernel.pty.max`. A mount's `max=` can be reached. */
const WITHHELD_BY_KERNEL = 1;

/** A descriptor, with what it takes to look at its PTY again in a later scan. */
export interface Sighting extends Descriptor {
  pool: number;
  index: number;
  /** A path that leads to the slave: its node for a master, and the descriptor itself for a slave. */
  slavePath: string | null;
}

export function ptyId(pool: number, index: number): PtyId {
  return `${pool}:${index}`;
}

/** A way to a PTY: its node in our own pool, or a descriptor. */
type View = Omit<Sighting, 'fd' | 'end'> & { end: Sighting['end'] | null };

/** Describes every PTY that is in our own pool or was sighted in any. */
export function describePtys(sightings: Sighting[], own: Mount, now: number): ObservedPty[] {
  const indexes = readdirSync('/dev/pts').map(Number).filter(Number.isInteger);
  const listed = indexes.map((index): View => ({
    pty: ptyId(own.device, index),
    pool: own.device,
    index,
    slavePath: `/dev/pts/${index}`,
    end: null,
  }));
  const viewsByPty = groupBy(listed.concat(sightings), ({ pty }) => pty);
  return Array.from(viewsByPty.values(), (views) => describePty(views, own, now));
}

function describePty(views: NonEmpty<View>, own: Mount, now: number): ObservedPty {
  const { pty: id, pool, index } = views[0];
  const pty: ObservedPty = {
    id,
    path: `/dev/pts/${index}`,
    inOwnPool: pool === own.device,
    master: 'unknown',
    silentSecs: null,
    node: null,
  };
  for (const { slavePath } of views) {
    if (slavePath === null) continue;
    const stats = unlessUnreadable(() => statSync(slavePath));
    if (stats?.dev !== pool || slaveIndex(stats.rdev) !== index) continue;
    // Closing the master unlinks the node.
    if (stats.nlink > 0) pty.master = 'open';
    else if (!views.some(({ end }) => end === 'master')) pty.master = 'closed';
    pty.silentSecs = (now - Math.max(stats.atimeMs, stats.mtimeMs)) / SECOND_MS;
    pty.node = { path: slavePath, stamp: stats.ctimeMs };
    break;
  }
  return pty;
}

export function nearestLimit(
  ptys: ObservedPty[],
  mounts: Mounts,
): Pick<Observation, 'pool' | 'poolLimit' | 'withheldPtys'> {
  const kernel = { used: readKernelCount('nr'), max: readKernelCount('max') };
  const mount = { used: ptys.filter(({ inOwnPool }) => inOwnPool).length, max: mounts.own.max ?? Infinity };
  const withheldPtys = WITHHELD_BY_KERNEL + (mounts.isKeptFromReserve() ? readReserve() : 0);
  const isMountNearer = mount.max - mount.used <= kernel.max - withheldPtys - kernel.used;
  if (isMountNearer) return { pool: mount, poolLimit: 'mount' };
  return { pool: kernel, poolLimit: 'system', withheldPtys };
}

/** A /proc that a sandbox imitates may lack it, which must not fail the scan. */
function readReserve(): number {
  return Number(readText('/proc/sys/kernel/pty/reserve') ?? 0);
}

export function readKernelCount(name: 'nr' | 'max'): number {
  return Number(readFileSync(`/proc/sys/kernel/pty/${name}`, 'utf8'));
}
