import type { ObservedProcess } from './observation.ts';
import { AGENTS } from './program-rules.ts';

/** Names the worktree of the Honk task that a process came from. */
export const TASK_MARK = 'AGENCY_WORKTREE_PATH';

/** Beside that on a person's own command, shell or check in a task. */
export const VISITOR_MARK = 'AGENCY_VISITOR';

/** What agents set for their children. */
export const AGENT_MARKS = Object.values(AGENTS).flatMap(({ marks }) =>
  marks ? [...marks.onAll, ...marks.onCommands] : [],
);

/** The folder before the last `cd`. An agent's shell starts in the agent's own. */
export const FOLDER_BEFORE = 'OLDPWD';

/** The only variables that are kept when marks are read. An agent's children also carry its secret token. */
export const MARK_VARIABLES = [...AGENT_MARKS, TASK_MARK, VISITOR_MARK, FOLDER_BEFORE, 'TMUX'];

/** Those of `MARK_VARIABLES` that a process was started with. */
export type Marks = Partial<Record<string, string>>;

export interface Sockets {
  /** The TCP ports on which it listens, in Honk's own network. */
  ports: number[];
  /** The local port of each of its established TCP connections. Null when they cannot be read. */
  connections: number[] | null;
  /** Another program is connected to a Unix socket on which it listens. Left out when none is seen to be. */
  hasLocalClient?: true;
  /** It is connected to an X11 or Wayland display, or may be. Always false on macOS, where bundles tell. */
  usesDisplay: boolean;
}

/**
 * `deserted` is a pipe or a Unix socket that is proved to have nobody at its other end. `revoked` is a terminal
 * that has closed. Anything else, and whatever cannot be read, is `other`.
 */
export type Stream = 'deserted' | 'revoked' | 'other';

export interface Streams {
  stdin: Stream;
  stdout: Stream;
  /** The PIDs that are proved to hold the other end of its stdin. */
  feeders: number[];
}

/** A process that has gone, or cannot be read, is left out. */
export type ByProcess<Detail> = Map<ObservedProcess, Detail>;

/** Reads more of some processes of the latest observation. Each detail has its price, so each is asked for alone. */
export interface DetailReader {
  marks(subjects: ObservedProcess[]): Promise<ByProcess<Marks>>;
  /** In bytes that add up over processes: PSS on Linux, and the footprint on macOS. */
  memory(subjects: ObservedProcess[]): Promise<ByProcess<number>>;
  sockets(subjects: ObservedProcess[]): Promise<ByProcess<Sockets>>;
  streams(subjects: ObservedProcess[]): Promise<ByProcess<Streams>>;
  /** Every TCP port that is listened on now, by any user. */
  listeningPorts(): Promise<Set<number>>;
}
