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
