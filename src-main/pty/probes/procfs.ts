import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Observation, ObservedProcess, Probe, PtyId } from '../observation.ts';
import { readHoldings } from './procfs-descriptors.ts';
import { parseCommandLine, parseStat, type ProcStat } from './procfs-formats.ts';
import { PoolSurvey, ptyId, readKernelCount } from './procfs-pools.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

/** USER_HZ, which the kernel fixes for user space. */
const TICKS_PER_SECOND = 100;
const CATCH_UP_PASSES = 2;

// Start times count from boot, so after a reboot they could repeat.
const BOOT = readText('/proc/sys/kernel/random/boot_id')?.slice(0, 8);

interface Entry {
  stat: ProcStat;
  observed: ObservedProcess;
}

/** Reads Linux's `/proc`. It opens no PTY and starts no program, so it works when the pool is empty. */
export class ProcfsProbe implements Probe {
  #previous = new Map<number, Entry>();

  async observe(): Promise<Observation> {
    const survey = new PoolSurvey();
    const uptimeSecs = parseFloat(readFileSync('/proc/uptime', 'utf8'));
    const entries = new Map<number, Entry>();
    // A child born during the walk may be the only user of a PTY that the walk has seen.
    for (let pass = 0; pass <= CATCH_UP_PASSES; pass++) {
      const unseen = listPids().filter((pid) => !entries.has(pid));
      if (unseen.length === 0) break;
      for (const pid of unseen) {
        const entry = this.#read(pid, survey, uptimeSecs);
        if (entry) entries.set(pid, entry);
      }
    }
    if (!entries.get(process.pid)?.observed.descriptors)
      throw new Error('/proc does not show Honk’s own process.');

    for (const entry of entries.values())
      entry.observed.controllingPty = controllingPty(entry, entries, survey);
    this.#previous = entries;
    const takenAt = Date.now();
    return {
      takenAt,
      processes: [...entries.values()].map(({ observed }) => observed),
      ...survey.finish(takenAt),
    };
  }

  countPtys(): number {
    return readKernelCount('nr');
  }

  async identify(pid: number): Promise<string | null> {
    const stat = readStat(pid);
    return stat && stat.state !== 'zombie' ? startIdOf(stat) : null;
  }

  #read(pid: number, survey: PoolSurvey, uptimeSecs: number): Entry | null {
    const stat = readStat(pid);
    const status = readText(`/proc/${pid}/status`) ?? '';
    const uid = /^Uid:\s+\d+\s+(\d+)/m.exec(status)?.[1];
    if (!stat || !uid) return null;

    const ageSecs = Math.max(0, uptimeSecs - stat.startTicks / TICKS_PER_SECOND);
    const observed: ObservedProcess = {
      pid,
      parentPid: stat.parentPid,
      uid: Number(uid),
      startId: startIdOf(stat),
      ageSecs,
      state: stat.state,
      leadsSession: stat.sessionId === pid,
      forkedWithoutExec: stat.forkedWithoutExec,
      ignoresHangup: stat.ignoresHangup,
      controllingPty: null,
      ...readLaunch(pid, stat),
      folder: readLink(`/proc/${pid}/cwd`),
      cpuPercent: cpuPercent(stat, ageSecs, this.#previous.get(pid)),
      memoryMb: Number(/^VmRSS:\s+(\d+)/m.exec(status)?.[1] ?? 0) / 1024,
      ...readHoldings(pid, survey),
    };
    return { stat, observed };
  }
}

/** Who has this PID now, without a scan. */
export function readIdentity(pid: number): Pick<ObservedProcess, 'startId' | 'executable' | 'argv'> | null {
  const stat = readStat(pid);
  return stat && stat.state !== 'zombie' ? { startId: startIdOf(stat), ...readLaunch(pid, stat) } : null;
}

function readLaunch(pid: number, { name }: ProcStat): Pick<ObservedProcess, 'executable' | 'argv'> {
  const executable = readLink(`/proc/${pid}/exe`);
  const argv = parseCommandLine(readText(`/proc/${pid}/cmdline`) ?? '', executable);
  return { executable, argv: argv.length > 0 ? argv : [`[${name}]`] };
}

function startIdOf({ startTicks }: ProcStat): string {
  return `${BOOT}-${startTicks}`;
}

function listPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Boolean);
}

function readStat(pid: number): ProcStat | null {
  return parseStat(readText(`/proc/${pid}/stat`) ?? '');
}

function readLink(link: string): string | null {
  return unlessUnreadable(() => readlinkSync(link))?.replace(/ \(deleted\)$/, '') ?? null;
}

/** Since the last scan, or over its whole life when this is the first. */
function cpuPercent(stat: ProcStat, ageSecs: number, previous: Entry | undefined): number {
  const since = previous?.stat.startTicks === stat.startTicks ? previous : undefined;
  const elapsedSecs = ageSecs - (since?.observed.ageSecs ?? 0);
  const busySecs = (stat.cpuTicks - (since?.stat.cpuTicks ?? 0)) / TICKS_PER_SECOND;
  return (busySecs / Math.max(elapsedSecs, 1)) * 100;
}

/** `stat` gives only an index; the pool comes from a slave that the session holds, or from the mounts. */
function controllingPty(entry: Entry, entries: Map<number, Entry>, survey: PoolSurvey): PtyId | null {
  const index = entry.stat.terminalIndex;
  if (index === null) return null;
  const slave = [entries.get(entry.stat.sessionId), entry]
    .flatMap((each) => each?.observed.descriptors ?? [])
    .find(({ end, pty }) => end === 'slave' && pty.endsWith(`:${index}`));
  return slave?.pty ?? ptyId({ pool: survey.poolOf(entry.observed.pid), index });
}
