import type { ObservedProcess } from '../../../../core/processes/observation.ts';

export interface Debugger {
  file: string;
  /** The system will ask for a password before it lets the debugger attach. */
  asksForPassword: boolean;
  /** Under Yama: it is Honk that has to ask, and to start the debugger with the right to attach. */
  needsCapability?: boolean;
  /** It would ask even in developer mode, since the user is in no group that may debug. */
  lacksGroup?: true;
}

/** A TCP port on which a process accepts connections. */
export interface Listener {
  port: number;
  /** Whether a connection to that port of 127.0.0.1 is sure to reach it, and not another program. */
  isOnLoopback: boolean;
}

/**
 * Asks one operating system what stands between Honk and the inside of a process. Each reason is a
 * clause that can follow "since", and says what would change it where something would.
 */
export interface AccessProbe {
  /** The debugger of this machine, or the reason why none can attach to anything. */
  findDebugger(): Promise<Debugger | { obstacle: string }>;
  /** Why that debugger may not, or cannot safely, work in this process. Null when it can. */
  whyNotAttachable(subject: ObservedProcess): Promise<string | null>;
  /** The harm that the debugger might do to a process with this parent, on a system where it can do any. */
  riskOfAttaching?(parent: ObservedProcess | undefined): string | null;
  /**
   * The descriptors that it is seen to watch. Null when its epoll sets or kqueues cannot be read.
   * `ptyFds` are known to be none of those, which saves looking at hundreds.
   */
  readWatched(pid: number, ptyFds?: Set<number>): Promise<Set<number> | null>;
  /** False when that cannot be read, since the signal kills a process that does not catch it. */
  catchesSigusr1(pid: number): Promise<boolean>;
  /** Whether its loopback and its files are the same as Honk's. */
  sharesNetworkAndFiles(pid: number): boolean;
  /** The words of its NODE_OPTIONS, as far as this system tells. */
  nodeOptionsOf(pid: number): string[];
  listenersOf(pid: number): Promise<Listener[]>;
  /** Whether any process that Honk can see listens on this port. */
  isPortTaken(port: number): Promise<boolean>;
}
