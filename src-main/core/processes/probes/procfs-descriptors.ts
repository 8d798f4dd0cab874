import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { parseMasterInfo, slaveIndex } from './procfs-formats.ts';
import type { Mounts } from './procfs-mounts.ts';
import { ptyId, type Sighting } from './procfs-pools.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

// Only these are worth a `stat`, which could block on a dead network mount. Containers bind a slave to `console`.
// An index has 20 bits, and with its length bounded only the end of each link is searched.
const MAYBE_SLAVE = /(?:(?:^|\/pts)\/\d{1,7}|^\/dev\/console)(?: \(deleted\))?$/;

const CHANNEL = /^(pipe|socket):\[(\d+)\]$/;

/** A socket, or a pipe with no name. */
export interface Channel {
  fd: number;
  kind: 'pipe' | 'socket';
  inode: string;
}

export interface Holdings {
  descriptors: Sighting[] | null;
  holdsDevTty: boolean;
  /** They come free with the walk, and tell who is connected to whom. */
  channels: Channel[];
}

export function readHoldings(pid: number, mounts: Mounts): Holdings {
  const folder = `/proc/${pid}/fd`;
  const names = unlessUnreadable(() => readdirSync(folder));
  const links = (names ?? []).map((name) => unlessUnreadable(() => readlinkSync(`${folder}/${name}`)));
  const descriptors: Sighting[] = [];
  const channels: Channel[] = [];
  links.forEach((link, position) => {
    if (link === null) return;
    const fd = Number(names?.[position]);
    const [, kind, inode] = CHANNEL.exec(link) ?? [];
    if (inode) channels.push({ fd, kind: kind === 'pipe' ? 'pipe' : 'socket', inode });
    const isMaster = link.endsWith('/ptmx');
    if (!isMaster && !MAYBE_SLAVE.test(link)) return;
    const sighting = isMaster ? readMaster(pid, fd, link, mounts) : readSlave(pid, fd);
    if (sighting) descriptors.push(sighting);
  });
  // The folder of a process with more privileges can be listed while its links stay private.
  const isReadable = names?.length === 0 || links.some((link) => link !== null);
  return { descriptors: isReadable ? descriptors : null, holdsDevTty: links.includes('/dev/tty'), channels };
}

function readMaster(pid: number, fd: number, link: string, mounts: Mounts): Sighting | null {
  const info = parseMasterInfo(readText(`/proc/${pid}/fdinfo/${fd}`) ?? '');
  if (!info) return null;
  const { index, mountId } = info;
  const { pool, folder } = mounts.poolOfMaster(pid, link, mountId);
  const slavePath = folder && `${folder}/${index}`;
  return { fd, end: 'master', pty: ptyId(pool, index), pool, index, slavePath };
}

function readSlave(pid: number, fd: number): Sighting | null {
  const slavePath = `/proc/${pid}/fd/${fd}`;
  const stats = unlessUnreadable(() => statSync(slavePath));
  const index = stats?.isCharacterDevice() ? slaveIndex(stats.rdev) : null;
  return stats && index !== null
    ? { fd, end: 'slave', pty: ptyId(stats.dev, index), pool: stats.dev, index, slavePath }
    : null;
}
