import { parseStat } from './probes/procfs-formats.ts';
import { readText } from './probes/procfs-read.ts';

/** The environments of the processes that this one runs inside, the nearest first. Only Linux reveals them. */
export function ancestorsEnvironments(pid = process.ppid): NodeJS.ProcessEnv[] {
  const stat =
    process.platform === 'linux' && pid > 0 ? parseStat(readText(`/proc/${pid}/stat`) ?? '') : null;
  if (!stat) return [];
  const entries = readText(`/proc/${pid}/environ`)?.matchAll(/([^\0=]+)=([^\0]*)/g) ?? [];
  const environment = Object.fromEntries([...entries].map(([, name, value]) => [name, value]));
  return [environment, ...ancestorsEnvironments(stat.parentPid)];
}
