import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { groupBy, sum } from '../../../contract/collections.ts';
import { parseEnvironment } from '../observation.ts';
import type { Evidence, FileKind, ObservedProcess, OpenFile } from '../observation.ts';
import { deviceNumber, parseDescriptorInfo, parseStat } from './procfs-formats.ts';
import type { Mounts } from './procfs-mounts.ts';
import { readStartId } from './procfs-process.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

/** Linux's number for `/dev/null`, whatever its node is called. */
const NULL_DEVICE = { major: 1, minor: 3 };

interface Link {
  fd: number;
  target: string;
}

/** Says whether any other process was seen to hold the pipe with this link. */
type IsShared = (pipe: string) => boolean;

export function readEvidence(subject: ObservedProcess, mounts: Mounts, isShared: IsShared): Evidence | null {
  const { pid } = subject;
  const stat = parseStat(readText(`/proc/${pid}/stat`) ?? '');
  if (!stat) return null;
  const environment = readText(`/proc/${pid}/environ`);
  const evidence = {
    openFiles: readOpenFiles(subject, mounts, isShared),
    environment: environment === null ? null : parseEnvironment(environment.split('\0')),
    cpuTime: readCpuTime(pid, stat.cpuTicks),
    hasTerminal: stat.hasTerminal,
    isBeingDebugged: /^TracerPid:\s+[1-9]/m.test(readText(`/proc/${pid}/status`) ?? ''),
  };
  // Checked last, so that all of the above is known to be of this process.
  return readStartId(pid) === subject.startId ? evidence : null;
}

/**
 * Ticks are hundredths of a second, which light work can take a minute to add up to, so the living
 * threads' nanoseconds are added. The ticks still count the threads that have come and gone.
 */
function readCpuTime(pid: number, ticks: number): number | null {
  const threads = unlessUnreadable(() => readdirSync(`/proc/${pid}/task`));
  if (!threads) return null;
  return ticks + sum(threads, (id) => parseInt(readText(`/proc/${pid}/task/${id}/schedstat`) ?? '0'));
}

function readOpenFiles(
  { pid, descriptors }: ObservedProcess,
  mounts: Mounts,
  isShared: IsShared,
): OpenFile[] | null {
  const names = unlessUnreadable(() => readdirSync(`/proc/${pid}/fd`));
  if (!names || !descriptors) return null;

  const ptyFds = new Set(descriptors.map(({ fd }) => fd));
  const links: Link[] = [];
  for (const fd of names.map(Number).filter((each) => !ptyFds.has(each))) {
    const target = unlessUnreadable(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
    // It was closed just now, or the process has turned private. Either way the list is not whole.
    if (target === null) return null;
    links.push({ fd, target });
  }

  const files: OpenFile[] = [];
  for (const [target, alike] of groupBy(links, (link) => link.target)) {
    const fds = alike.map(({ fd }) => fd);
    const kind = target.startsWith('pipe:')
      ? kindOfPipe(pid, fds, isShared(target))
      : kindOf(pid, alike[0], mounts);
    files.push(...fds.map((fd) => ({ fd, kind })));
  }
  return files;
}

/** With only one end here, the other may be with a process that we cannot read. */
function kindOfPipe(pid: number, fds: number[], isShared: boolean): FileKind {
  const ends = new Set(fds.map((fd) => readInfo(pid, fd)?.access));
  return !isShared && ends.has('read') && ends.has('write') ? 'own pipe' : 'pipe';
}

function kindOf(pid: number, { fd, target }: Link, mounts: Mounts): FileKind {
  if (target.startsWith('socket:')) return 'socket';
  if (!target.startsWith('/')) return 'other';

  // A `stat` could block for ever on a dead network mount, and named pipes do not work across one.
  const info = readInfo(pid, fd);
  if (info && mounts.isRemote(pid, info.mountId)) return 'file';
  const stats = unlessUnreadable(() => statSync(`/proc/${pid}/fd/${fd}`));
  if (stats?.isFIFO()) return 'pipe';
  if (stats?.isFile()) return 'file';
  const isNull =
    stats?.isCharacterDevice() && stats.rdev === deviceNumber(NULL_DEVICE.major, NULL_DEVICE.minor);
  return isNull ? 'null device' : 'other';
}

function readInfo(pid: number, fd: number): ReturnType<typeof parseDescriptorInfo> {
  return parseDescriptorInfo(readText(`/proc/${pid}/fdinfo/${fd}`) ?? '');
}
