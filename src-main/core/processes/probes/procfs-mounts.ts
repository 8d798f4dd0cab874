import path from 'node:path';
import { MissingPrerequisite } from '../observation.ts';
import { parseMountInfo, type Mount } from './procfs-formats.ts';
import { namespaceOf, readText } from './procfs-read.ts';

const REMOTE_TYPES = /^(nfs|cifs|smb|9p|afs|ceph|fuse|virtiofs|lustre)/;

/** The kernel gives the machine's own PID namespace this fixed number. */
const FIRST_PID_NAMESPACE = 'pid:[4026531836]';

type Viewer = number | 'self';
type PoolOfMaster = { pool: number; folder: string | null };

/** Works out which pool a PTY is in. A pool is a devpts mount, named here by its device. */
export class Mounts {
  readonly own: Mount;
  readonly #tables = new Map<Viewer, Mount[]>();
  readonly #poolsOfMasters = new Map<string, PoolOfMaster>();

  constructor() {
    const own = this.#devptsAt('self', '/dev/pts');
    if (!own) throw new MissingPrerequisite('Honk needs /proc and a devpts file system mounted at /dev/pts.');
    this.own = own;
  }

  /** A `ptmx` node is either on its pool's devpts or beside it. `folder` is where the pool's nodes are, seen from here. */
  poolOfMaster(pid: number, link: string, mountId: number): PoolOfMaster {
    // Cached, since a leaker has hundreds of masters with the same link and mount.
    const key = `${pid} ${mountId} ${link}`;
    const found = this.#poolsOfMasters.get(key) ?? this.#findPoolOfMaster(pid, link, mountId);
    this.#poolsOfMasters.set(key, found);
    return found;
  }

  #findPoolOfMaster(pid: number, link: string, mountId: number): PoolOfMaster {
    for (const viewer of ['self', pid] as const) {
      const mount = this.#tableOf(viewer).find(({ id }) => id === mountId);
      if (!mount) continue;
      // A link is relative to our root and a mount table to its process's, which a chroot sets apart.
      const folder = viewer === 'self' || link.startsWith(mount.point) ? path.dirname(link) : '/dev';
      const devpts = mount.type === 'devpts' ? mount : this.#devptsAt(viewer, path.join(folder, 'pts'));
      if (devpts) return { pool: devpts.device, folder: `/proc/${viewer}/root${devpts.point}` };
    }
    // It came from a mount namespace that neither of us can see; it gets a pool to itself.
    return { pool: -mountId, folder: null };
  }

  /** The pool in which a process would open a PTY. */
  poolOf(pid: number): number {
    return (this.#devptsAt(pid, '/dev/pts') ?? this.own).device;
  }

  /**
   * Whether our pool is kept from `kernel.pty.reserve`, as is each that was mounted outside the machine's first
   * mount namespace. The kernel does not say. Where the machine's own init is out of sight, the options tell.
   */
  isKeptFromReserve(): boolean {
    const ofInit = namespaceOf('self', 'pid') === FIRST_PID_NAMESPACE ? this.#tableOf(1) : [];
    if (ofInit.length === 0) return this.own.hasOpenPtmx;
    return !ofInit.some(({ device }) => device === this.own.device);
  }

  /** Whether a process's mount depends on a server, which may have stopped answering. */
  isRemote(pid: number, mountId: number): boolean {
    const withId = (viewer: Viewer): Mount | undefined =>
      this.#tableOf(viewer).find(({ id }) => id === mountId);
    const mount = withId('self') ?? withId(pid);
    return mount !== undefined && REMOTE_TYPES.test(mount.type);
  }

  #devptsAt(viewer: Viewer, point: string): Mount | undefined {
    return this.#tableOf(viewer).findLast((mount) => mount.point === point && mount.type === 'devpts');
  }

  #tableOf(viewer: Viewer): Mount[] {
    const table = this.#tables.get(viewer) ?? parseMountInfo(readText(`/proc/${viewer}/mountinfo`) ?? '');
    this.#tables.set(viewer, table);
    return table;
  }
}
