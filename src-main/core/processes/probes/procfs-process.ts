import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { KIB } from '../../../contract/units.ts';
import type { ObservedProcess } from '../observation.ts';
import { readHoldings, type Holdings } from './procfs-descriptors.ts';
import { parseCommandLine, parseStat, type ProcStat } from './procfs-formats.ts';
import type { Mounts } from './procfs-mounts.ts';
import { readText, unlessUnreadable } from './procfs-read.ts';

// Start times count from boot, so after a reboot they could repeat.
const BOOT = readText('/proc/sys/kernel/random/boot_id')?.split('-')[0];

/** A PTY's descriptor takes about as long to read as this many threads' schedules. */
const SCHEDULES_PER_PTY = 2;

type Launch = Pick<ObservedProcess, 'executable' | 'argv'>;

/** Copies of a command share one `argv`, and so also their label and all else that is remembered by it. */
type Launches = Map<string, Launch>;

/** What the readings of one walk have in common. */
export interface WalkContext {
  mounts: Mounts;
  launches: Launches;
  /** A command's one scan has no use for schedules, which only let a later scan skip a process. */
  skipsSchedules?: boolean;
}

/** What was read of one process. While its `marks`, which are cheap to read, stay the same, a later scan may use it again. */
export interface Reading {
  stat: ProcStat;
  marks: Marks;
  details: Launch & Holdings & Pick<ObservedProcess, 'startId' | 'uid' | 'folder' | 'memoryMb' | 'innerPid'>;
}

interface Marks {
  statLine: string;
  /** How long its first thread has run, in nanoseconds. A thread that has not run has opened nothing. */
  schedule: string | null;
  /** Its other threads show only in coarse CPU times, so their descriptors are counted too (Linux 6.2 on). */
  descriptorCount?: number;
  /** The schedules of all its threads, where those cost less to read than its PTYs. */
  everySchedule?: string | null;
}

/** Reuses `earlier` if nothing has changed. For a sleeping process without a terminal, only its parent can have: hence `hasSameParent`. */
export function readProcess(
  pid: number,
  { mounts, launches, skipsSchedules }: WalkContext,
  earlier?: Reading,
  hasSameParent = false,
): Reading | null {
  // The marks are taken first, so that a change during the reading shows in the next scan.
  const schedule = skipsSchedules ? null : readSchedule(pid);
  const hasNotRun = schedule !== null && schedule === earlier?.marks.schedule && earlier.stat.threads === 1;
  const sleepsWithoutTerminal = earlier?.stat.state === 'sleeping' && earlier.stat.terminalIndex === null;
  if (hasNotRun && hasSameParent && sleepsWithoutTerminal) return earlier;

  const statLine = readText(`/proc/${pid}/stat`) ?? '';
  const stat = statLine === earlier?.marks.statLine ? earlier.stat : parseStat(statLine);
  if (!stat) return null;
  const marks: Marks = { statLine, schedule };
  if (stat.threads > 1) {
    marks.descriptorCount = unlessUnreadable(() => statSync(`/proc/${pid}/fd`).size) ?? 0;
    const ptyCount = earlier?.details.descriptors?.length ?? 0;
    const isCheaper = stat.threads < ptyCount * SCHEDULES_PER_PTY;
    if (schedule !== null && isCheaper) marks.everySchedule = readEverySchedule(pid);
  }
  if (earlier && isUnchanged(earlier, marks)) return earlier;

  const status = readText(`/proc/${pid}/status`) ?? '';
  const uid = /^Uid:\s+\d+\s+(\d+)/m.exec(status)?.[1];
  if (!uid) return null;
  const details = {
    startId: startIdOf(stat),
    uid: Number(uid),
    innerPid: Number(/^NSpid:\t.*\t(\d+)$/m.exec(status)?.[1]) || undefined,
    folder: readLink(`/proc/${pid}/cwd`),
    memoryMb: Number(/^VmRSS:\s+(\d+)/m.exec(status)?.[1] ?? 0) / KIB,
    ...readLaunch(pid, stat, launches),
    ...readHoldings(pid, mounts),
  };
  return { stat, marks, details };
}

/** Whether its marks cover every thread, so that it cannot open or close anything unseen. */
export function showsEveryChange({ stat, marks }: Reading): boolean {
  return Boolean(stat.threads === 1 ? marks.schedule : marks.everySchedule);
}

function isUnchanged(earlier: Reading, now: Marks): boolean {
  const { stat, marks, details } = earlier;
  return (
    stat.state !== 'running' &&
    marks.statLine === now.statLine &&
    marks.schedule === now.schedule &&
    marks.descriptorCount === now.descriptorCount &&
    marks.everySchedule === now.everySchedule &&
    (showsEveryChange(earlier) || !details.descriptors?.length)
  );
}

/**
 * Null on a kernel that does not keep count. It is read even of a sleeping process, which may have woken and leaked.
 * Keeping these files open would be quicker, but would be hundreds of descriptors to keep from Honk's children.
 */
function readSchedule(pid: number): string | null {
  const line = readText(`/proc/${pid}/schedstat`);
  return line?.startsWith('0 ') ? null : line;
}

/** A thread that came and went in between is missing, but the one that started it has run. */
function readEverySchedule(pid: number): string | null {
  const threads = unlessUnreadable(() => readdirSync(`/proc/${pid}/task`));
  return threads?.map((id) => `${id} ${readText(`/proc/${pid}/task/${id}/schedstat`)}`).join('') ?? null;
}

export function readStartId(pid: number): string | null {
  const stat = readLiveStat(pid);
  return stat && startIdOf(stat);
}

/** Who has this PID now, without a scan. */
export function readIdentity(pid: number): (Launch & { startId: string }) | null {
  const stat = readLiveStat(pid);
  return stat && { startId: startIdOf(stat), ...readLaunch(pid, stat) };
}

function readLiveStat(pid: number): ProcStat | null {
  const stat = parseStat(readText(`/proc/${pid}/stat`) ?? '');
  return stat?.state === 'zombie' ? null : stat;
}

function readLaunch(pid: number, { name }: ProcStat, launches: Launches = new Map()): Launch {
  const executable = readLink(`/proc/${pid}/exe`);
  const line = readText(`/proc/${pid}/cmdline`) ?? '';
  const key = `${executable}\0${name}\0${line}`;
  const known = launches.get(key);
  if (known) return known;

  const argv = parseCommandLine(line, executable);
  const launch = { executable, argv: argv.length > 0 ? argv : [`[${name}]`] };
  launches.set(key, launch);
  return launch;
}

function readLink(link: string): string | null {
  return unlessUnreadable(() => readlinkSync(link))?.replace(/ \(deleted\)$/, '') ?? null;
}

function startIdOf({ startTicks }: ProcStat): string {
  return `${BOOT}-${startTicks}`;
}
