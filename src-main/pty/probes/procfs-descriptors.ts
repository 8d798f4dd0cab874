import { readdirSync, readlinkSync, statSync } from 'node:fs';
import type { Descriptor, ObservedProcess } from '../observation.ts';
import { parseMasterInfo, slaveIndex } from './procfs-formats.ts';
import type { PoolSurvey } from './procfs-pools.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

// Only these are worth a `stat`, which could block on a dead network mount. Containers bind a slave to `console`.
const MAYBE_SLAVE = /^(?:\/.*\/pts|\/pts)?\/\d+( \(deleted\))?$|^\/dev\/console( \(deleted\))?$/;

export type Holdings = Pick<ObservedProcess, 'descriptors' | 'holdsDevTty'>;

export function readHoldings(pid: number, survey: PoolSurvey): Holdings {
  const names = unlessUnreadable(() => readdirSync(`/proc/${pid}/fd`));
  const descriptors: Descriptor[] = [];
  let holdsDevTty = false;
  let readAny = false;
  for (const name of names ?? []) {
    const link = unlessUnreadable(() => readlinkSync(`/proc/${pid}/fd/${name}`));
    if (link === null) continue;
    readAny = true;
    if (link === '/dev/tty') holdsDevTty = true;
    const descriptor = readDescriptor(pid, Number(name), link, survey);
    if (descriptor) descriptors.push(descriptor);
  }
  // The folder of a process with more privileges can be listed while its links stay private.
  return { descriptors: readAny || names?.length === 0 ? descriptors : null, holdsDevTty };
}

function readDescriptor(pid: number, fd: number, link: string, survey: PoolSurvey): Descriptor | null {
  if (link.endsWith('/ptmx')) {
    const info = parseMasterInfo(readText(`/proc/${pid}/fdinfo/${fd}`) ?? '');
    return info && { fd, end: 'master', pty: survey.sawMaster(pid, link, info.mountId, info.index) };
  }
  if (!MAYBE_SLAVE.test(link)) return null;
  const stats = unlessUnreadable(() => statSync(`/proc/${pid}/fd/${fd}`));
  const index = stats?.isCharacterDevice() ? slaveIndex(stats.rdev) : null;
  if (!stats || index === null) return null;
  return { fd, end: 'slave', pty: survey.sawSlave({ pool: stats.dev, index }, stats, stats.nlink === 0) };
}
