import { readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import path from 'node:path';
import type { Pool } from '../../contract/usage.ts';
import { MissingPrerequisite, type ObservedPty, type PtyId } from '../observation.ts';
import { parseMountInfo, type Mount } from './procfs-formats.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

/** One PTY as a descriptor shows it. A pool is named by its devpts device. */
export interface Sighting {
  pool: number;
  index: number;
}

interface Sighted extends Sighting {
  /** Where its node would be, seen from here. */
  node?: string;
  sawMaster?: boolean;
  slave?: { stats: Stats; deleted: boolean };
}

export function ptyId({ pool, index }: Sighting): PtyId {
  return `${pool}:${index}`;
}

/** Collects the PTYs that one scan comes across, and works out which pool each belongs to. */
export class PoolSurvey {
  readonly #mounts = new Map<number | 'self', Mount[]>();
  readonly #sighted = new Map<PtyId, Sighted>();
  readonly #own: Mount;

  constructor() {
    const own = this.#devptsAt('self', '/dev/pts');
    if (!own) throw new MissingPrerequisite('Honk needs /proc and a devpts file system mounted at /dev/pts.');
    this.#own = own;
  }

  sawSlave(sighting: Sighting, stats: Stats, deleted: boolean): PtyId {
    return this.#note(sighting, { slave: { stats, deleted } });
  }

  /** A `ptmx` node is either on its pool's devpts or beside it. */
  sawMaster(pid: number, link: string, mountId: number, index: number): PtyId {
    for (const viewer of ['self', pid] as const) {
      const mount = this.#mountsOf(viewer).find(({ id }) => id === mountId);
      if (!mount) continue;
      const beside = path.join(
        viewer === 'self' || link.startsWith(mount.point) ? path.dirname(link) : '/dev',
        'pts',
      );
      const devpts = mount.type === 'devpts' ? mount : this.#devptsAt(viewer, beside);
      if (!devpts) continue;
      const node = path.join(`/proc/${viewer}/root`, devpts.point, String(index));
      return this.#note({ pool: devpts.device, index }, { sawMaster: true, node });
    }
    // It came from a mount namespace that neither of us can see; it gets a pool to itself.
    return this.#note({ pool: -mountId, index }, { sawMaster: true });
  }

  /** The pool in which a process would open a PTY. */
  poolOf(pid: number): number {
    return (this.#devptsAt(pid, '/dev/pts') ?? this.#own).device;
  }

  finish(now: number): { ptys: ObservedPty[]; pool: Pool } {
    for (const name of readdirSync('/dev/pts')) {
      if (name !== 'ptmx')
        this.#note({ pool: this.#own.device, index: Number(name) }, { node: `/dev/pts/${name}` });
    }
    const ptys = [...this.#sighted.values()].map((sighted) => this.#describe(sighted, now));
    const kernel = { used: readKernelCount('nr'), max: readKernelCount('max') };
    const mount = { used: ptys.filter(({ inOwnPool }) => inOwnPool).length, max: this.#own.max ?? Infinity };
    return { ptys, pool: mount.max - mount.used <= kernel.max - kernel.used ? mount : kernel };
  }

  #describe({ pool, index, node, sawMaster, slave }: Sighted, now: number): ObservedPty {
    const found = node ? unlessUnreadable(() => statSync(node)) : null;
    const stats = found?.dev === pool ? found : slave?.stats;
    const seemsOpen = found?.dev === pool || slave?.deleted === false;
    const seemsClosed = slave?.deleted === true;
    return {
      id: ptyId({ pool, index }),
      path: `/dev/pts/${index}`,
      inOwnPool: pool === this.#own.device,
      master:
        seemsOpen && !seemsClosed ? 'open' : seemsClosed && !seemsOpen && !sawMaster ? 'closed' : 'unknown',
      silentSecs: stats ? (now - Math.max(stats.atimeMs, stats.mtimeMs)) / 1000 : null,
    };
  }

  #note(sighting: Sighting, details: Partial<Sighted>): PtyId {
    const id = ptyId(sighting);
    this.#sighted.set(id, { ...this.#sighted.get(id), ...sighting, ...details });
    return id;
  }

  #devptsAt(viewer: number | 'self', point: string): Mount | undefined {
    return this.#mountsOf(viewer).findLast((mount) => mount.point === point && mount.type === 'devpts');
  }

  #mountsOf(viewer: number | 'self'): Mount[] {
    const mounts = this.#mounts.get(viewer) ?? parseMountInfo(readText(`/proc/${viewer}/mountinfo`) ?? '');
    this.#mounts.set(viewer, mounts);
    return mounts;
  }
}

export function readKernelCount(name: 'nr' | 'max'): number {
  return Number(readFileSync(`/proc/sys/kernel/pty/${name}`, 'utf8'));
}
