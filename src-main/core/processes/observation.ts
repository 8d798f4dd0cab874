import { processKey, type Pool, type ProcessRef } from '../../contract/processes/process.ts';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** A pool and an index in it. */
export type PtyId = string;

export interface ObservedPty {
  id: PtyId;
  path: string;
  /** Whether it is in the pool that Honk itself would allocate from. */
  inOwnPool: boolean;
  /**
   * `unknown` when it changed during the scan, or its pool could not be read. `unseen` when no readable
   * process holds it, on a system that does not tell whether it is closed.
   */
  master: 'open' | 'closed' | 'unknown' | 'unseen';
  /** When its session's leader exits, the kernel takes the slave from every process that holds it. */
  isRevokedWithLeader?: boolean;
  /** Time since the slave was last read or written. */
  silentSecs: number | null;
  /** A path to the slave, and when that node last changed. The stamp tells it from a later PTY with its index. */
  node: { path: string; stamp: number } | null;
}

export interface Descriptor {
  fd: number;
  pty: PtyId;
  end: 'master' | 'slave';
}

export interface ObservedProcess {
  pid: number;
  parentPid: number;
  uid: number;
  startId: string;
  ageSecs: number;
  /** `running` includes waiting for a disk. */
  state: 'running' | 'sleeping' | 'stopped' | 'zombie';
  leadsSession: boolean;
  /** Left out where the probe cannot tell. */
  sessionId?: number;
  /** The PID by which it knows itself, where a container gives it another. */
  innerPid?: number;
  forkedWithoutExec: boolean;
  ignoresHangup: boolean;
  controllingPty: PtyId | null;
  executable: string | null;
  argv: string[];
  folder: string | null;
  cpuPercent: number;
  /** User and system time so far. Left out where the probe cannot tell. */
  cpuSecs?: number;
  memoryMb: number;
  /** Its PTY descriptors; null when we may not read them. */
  descriptors: Descriptor[] | null;
  holdsDevTty: boolean;
  /** The system gave no answer in time, so some of the above is missing though we may read it. */
  hasStalled?: boolean;
}

/** Whether its descriptors did not come in time, so that it may hold either end of any PTY. */
export function hidesPtys({ hasStalled, descriptors }: ObservedProcess): boolean {
  return hasStalled === true && descriptors === null;
}

/** What the operating system said, before any judgement. */
export interface Observation {
  takenAt: number;
  processes: ObservedProcess[];
  ptys: ObservedPty[];
  pool: Pool;
  /** Whose limit `pool` is; the system's unless this says otherwise. */
  poolLimit?: 'system' | 'mount';
  /** How far below its limit the pool is full. */
  withheldPtys?: number;
  /** PTYs that the kernel counts and the probe cannot find, where the kernel keeps such a count. */
  unseenPtys?: number;
}

export function refOf({ pid, startId }: ObservedProcess): ProcessRef {
  return { pid, start_id: startId };
}

export function keyOf(subject: ObservedProcess): string {
  return processKey(refOf(subject));
}

/** A `quick` scan may rely on an earlier one. Whatever leads to a signal needs a `full` one. */
export type Depth = 'quick' | 'full';

/** A process that has gone, or cannot be read at all, is left out. */
export type EvidenceByProcess = Map<ObservedProcess, Evidence>;

/** Something that scanning needs is missing from this machine. */
export class MissingPrerequisite extends Error {}

/** The only variables that are kept of a process's environment, which is full of secrets. */
export const TELLING_VARIABLES = ['AGENCY_WORKTREE_PATH', 'TMUX'] as const;
export type Environment = Partial<Record<(typeof TELLING_VARIABLES)[number], string>>;

/**
 * An `own pipe` is one that a process uses to wake itself: it holds both ends, and nobody else was
 * seen to hold either. Every other pipe, named ones included, is a `pipe`.
 */
export type FileKind = 'null device' | 'file' | 'socket' | 'pipe' | 'own pipe' | 'other';

export interface OpenFile {
  fd: number;
  kind: FileKind;
}

/** What a closer look at one process shows. It costs too much to take of all. Null is what could not be read. */
export interface Evidence {
  /** Every open descriptor that the observation does not list as a PTY. */
  openFiles: OpenFile[] | null;
  environment: Environment | null;
  /** In any unit, over all its threads. It is only ever compared with itself. */
  cpuTime: number | null;
  /** Whether it has a controlling terminal of any kind, a console included. */
  hasTerminal: boolean;
  isBeingDebugged: boolean;
}

/** Picks the telling variables from `NAME=value` entries. */
export function parseEnvironment(entries: string[]): Environment {
  const environment: Environment = {};
  for (const name of TELLING_VARIABLES) {
    const entry = entries.find((each) => each.startsWith(`${name}=`));
    if (entry) environment[name] = entry.slice(name.length + 1);
  }
  return environment;
}
