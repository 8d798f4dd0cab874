import { readdirSync, readFileSync } from 'node:fs';
import { PERCENT } from '../../../contract/units.ts';
import type { Depth, EvidenceByProcess, Observation, ObservedProcess, PtyId } from '../observation.ts';
import type { Probe } from '../probe.ts';
import { ProcfsDetails } from './procfs-details.ts';
import { readEvidence } from './procfs-evidence.ts';
import { Mounts } from './procfs-mounts.ts';
import { nearestLimit, ptyId, readKernelCount, describePtys } from './procfs-pools.ts';
import { readProcess, readStartId, showsEveryChange, type Reading } from './procfs-process.ts';

/** USER_HZ, which the kernel fixes for user space. */
const TICKS_PER_SECOND = 100;
/** Each pass finds the processes born during the one before, so on a busy machine there must be a last. */
const CATCH_UP_PASSES = 2;
/** A full scan comes at least this often, in case the quick ones have missed a change. */
const SWEEP_EVERY_SECS = 900;

interface Walk {
  readings: Map<number, Reading>;
  mounts: Mounts;
  uptimeSecs: number;
  observation: Observation;
  /** How many of the kernel's PTYs, and of our pool's, have no holder that we know of. */
  unexplained: string;
}

/** Reads Linux's `/proc`. It opens no PTY and starts no program, so it works when the pool is full. */
export class ProcfsProbe implements Probe {
  readonly details = new ProcfsDetails(() => this.#last ?? walk(undefined));
  #last?: Walk;
  #sweptAtSecs = -Infinity;

  async observe(depth: Depth): Promise<Observation> {
    const last = this.#last;
    const isSweepDue = readUptimeSecs() - this.#sweptAtSecs >= SWEEP_EVERY_SECS;
    if (depth === 'quick' && last && !isSweepDue) {
      this.#last = walkQuickly(last);
    } else {
      this.#last = walk(last, undefined, depth === 'full' && !last);
      this.#sweptAtSecs = this.#last.uptimeSecs;
    }
    return this.#last.observation;
  }

  async examine(subjects: ObservedProcess[]): Promise<EvidenceByProcess> {
    const found: EvidenceByProcess = new Map();
    if (!this.#last) return found;
    const { readings, mounts } = this.#last;
    for (const subject of subjects) {
      const evidence = readEvidence(subject, mounts, (pipe) => isHeldByAnother(pipe, subject.pid, readings));
      if (evidence) found.set(subject, evidence);
    }
    return found;
  }

  countPtys(): number {
    return readKernelCount('nr');
  }

  async identify(pid: number): Promise<string | null> {
    return readStartId(pid);
  }
}

/** Skips the processes that seem unchanged. If the count then does not add up, it skips only those that are proved to be. */
function walkQuickly(last: Walk): Walk {
  const quick = walk(last, last.readings);
  if (quick.unexplained === last.unexplained) return quick;
  const proved = [...quick.readings].filter(([, reading]) => showsEveryChange(reading));
  return walk(last, new Map(proved));
}

function walk(last: Walk | undefined, reusable?: Map<number, Reading>, skipsSchedules = false): Walk {
  const mounts = new Mounts();
  const context = { mounts, launches: new Map(), skipsSchedules };
  const readings = new Map<number, Reading>();
  // A child born during the walk may be the only user of a PTY that the walk has seen.
  for (let pass = 0, size = -1; pass <= CATCH_UP_PASSES && readings.size > size; pass++) {
    size = readings.size;
    for (const pid of readdirSync('/proc').map(Number)) {
      if (!pid || readings.has(pid)) continue;
      const earlier = reusable?.get(pid);
      const parentPid = earlier?.stat.parentPid ?? 0;
      const parent = readings.get(parentPid)?.stat;
      const hasSameParent =
        parent?.state === 'sleeping' && parent.startTicks === reusable?.get(parentPid)?.stat.startTicks;
      const reading = readProcess(pid, context, earlier, hasSameParent);
      if (reading) readings.set(pid, reading);
    }
  }
  if (!readings.get(process.pid)?.details.descriptors) {
    throw new Error('/proc does not show Honk’s own process.');
  }

  const takenAt = Date.now();
  const uptimeSecs = readUptimeSecs();
  const processes: ObservedProcess[] = [];
  readings.forEach(({ stat, details }, pid) => {
    const ageSecs = Math.max(0, uptimeSecs - stat.startTicks / TICKS_PER_SECOND);
    // CPU use is since the last scan, or over its whole life when this is its first.
    const earlier = last?.readings.get(pid)?.stat;
    const isKnown = last && earlier?.startTicks === stat.startTicks;
    const ticks = stat.cpuTicks - (isKnown ? earlier.cpuTicks : 0);
    const secs = isKnown ? uptimeSecs - last.uptimeSecs : ageSecs;
    // Field by field, since a spread here would take a twentieth of a rescan.
    processes.push({
      pid,
      parentPid: stat.parentPid,
      uid: details.uid,
      startId: details.startId,
      ageSecs,
      state: stat.state,
      leadsSession: stat.sessionId === pid,
      sessionId: stat.sessionId,
      innerPid: details.innerPid,
      forkedWithoutExec: stat.forkedWithoutExec,
      ignoresHangup: stat.ignoresHangup,
      controllingPty:
        stat.terminalIndex === null
          ? null
          : controllingPty(stat.terminalIndex, [stat.sessionId, pid], readings, mounts),
      executable: details.executable,
      argv: details.argv,
      folder: details.folder,
      cpuPercent: (ticks / TICKS_PER_SECOND / Math.max(secs, 1)) * PERCENT,
      cpuSecs: stat.cpuTicks / TICKS_PER_SECOND,
      memoryMb: details.memoryMb,
      descriptors: details.descriptors,
      holdsDevTty: details.holdsDevTty,
    });
  });

  const sightings = [...readings.values()].flatMap(({ details }) => details.descriptors ?? []);
  const ptys = describePtys(sightings, mounts.own, takenAt);
  const mastered = new Set(sightings.filter(({ end }) => end === 'master').map(({ pty }) => pty));
  const unseenPtys = readKernelCount('nr') - ptys.length;
  const unattributed = ptys.filter(({ id, master }) => master !== 'closed' && !mastered.has(id)).length;
  const limit = nearestLimit(ptys, mounts);
  return {
    readings,
    mounts,
    uptimeSecs,
    unexplained: `${unseenPtys} ${unattributed}`,
    observation: { takenAt, processes, ptys, ...limit, unseenPtys: Math.max(0, unseenPtys) },
  };
}

function readUptimeSecs(): number {
  return parseFloat(readFileSync('/proc/uptime', 'utf8'));
}

function isHeldByAnother(pipe: string, holder: number, readings: Map<number, Reading>): boolean {
  const own = readings.get(holder);
  for (const reading of readings.values()) {
    const holdsIt = reading.details.channels.some(({ inode }) => pipe === `pipe:[${inode}]`);
    if (holdsIt && reading !== own) return true;
  }
  return false;
}

/** `stat` gives only an index; the pool comes from a slave that the session holds, or from the mounts. */
function controllingPty(
  index: number,
  [leader, pid]: [number, number],
  readings: Map<number, Reading>,
  mounts: Mounts,
): PtyId {
  const slaveOf = (holder: number): PtyId | undefined =>
    readings.get(holder)?.details.descriptors?.find((each) => each.end === 'slave' && each.index === index)
      ?.pty;
  return slaveOf(leader) ?? slaveOf(pid) ?? ptyId(mounts.poolOf(pid), index);
}
