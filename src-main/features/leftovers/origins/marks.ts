import {
  FOLDER_BEFORE,
  TASK_MARK,
  VISITOR_MARK,
  type ByProcess,
  type Marks,
} from '../../../core/processes/details.ts';
import { readInvocation } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { AGENTS, REAPERS } from '../../../core/processes/program-rules.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { rememberBy } from '../../../system/remember.ts';

const RULES = Object.entries(AGENTS).flatMap(([agent, { marks }]) => (marks ? [{ agent, ...marks }] : []));

/** The variable is SOCKET,PID,SESSION. */
const TMUX_SERVER = /,(\d+),[^,]*$/;

/** What one agent has set in an environment. */
export interface AgentMark {
  agent: string;
  /** The PIDs that it names. They differ for a tool server of an agent that another of its kind started. */
  pids: number[];
  isOfCommand: boolean;
  /** Two processes carry the same mark when these are equal. */
  signature: string;
}

/** The marks of a process that count. There are several when one agent ran another. */
export interface FirstHand {
  agents: AgentMark[];
  worktree: string | null;
  folderBefore: string | null;
}

export const agentMarksIn: (marks: Marks) => AgentMark[] = rememberBy((marks) => marks, parseMarks);

function parseMarks(marks: Marks): AgentMark[] {
  return RULES.flatMap(({ agent, onAll, onCommands, pidIn = {} }) => {
    const values = [...onAll, ...onCommands].map((name) => marks[name]);
    if (!values.some(Boolean)) return [];
    const pids = Object.entries(pidIn).map(([name, pattern]) => Number(pattern.exec(marks[name] ?? '')?.[1]));
    const isOfCommand = onCommands.some((name) => marks[name]);
    return {
      agent,
      pids: pids.filter(Boolean),
      isOfCommand,
      signature: JSON.stringify([agent, values]),
    };
  });
}

/** It adopts orphans, so it is nobody's child, whatever it carries. */
export function isReaper({ label }: Scan, subject: ObservedProcess): boolean {
  return (subject.innerPid ?? subject.pid) === 1 || REAPERS.has(label(subject).name);
}

export function isOlder(one: ObservedProcess, other: ObservedProcess): boolean {
  return one !== other && one.ageSecs >= other.ageSecs;
}

/** Tells the marks that came from an agent from those that a host has handed on to a person's own processes. */
export class MarkReader {
  /** Those with a mark of an agent or a task, first-hand or not. */
  readonly marked = new Set<ObservedProcess>();
  readonly #scan: Scan;
  readonly #marks: ByProcess<Marks>;
  /** Those that may hand a mark on. Honk hands on none. */
  readonly #carriers: ObservedProcess[];

  constructor(scan: Scan, marks: ByProcess<Marks>) {
    this.#scan = scan;
    this.#marks = marks;
    for (const subject of marks.keys()) {
      const own = marks.get(subject);
      if (own && isMarked(own)) this.marked.add(subject);
    }
    this.#carriers = [...this.marked].filter((subject) => {
      const { kind, isHonk } = scan.label(subject);
      return (kind === 'host' && !isHonk) || isReaper(scan, subject);
    });
  }

  /** False for nearly every process, which then needs no closer look. */
  mayBeMarked(subject: ObservedProcess): boolean {
    const isWithheld = subject.descriptors !== null && !this.#marks.has(subject);
    return this.marked.has(subject) || (isWithheld && this.marked.size > 0);
  }

  readonly firstHand = rememberBy(
    (subject: ObservedProcess) => subject,
    (subject) => this.#readFirstHand(subject),
  );

  #readFirstHand(subject: ObservedProcess): FirstHand {
    const marks = this.#marksOrBorrowed(subject) ?? {};
    const handedOn = this.#carriers
      .filter((carrier) => this.#mayHaveHandedOn(carrier, subject, marks))
      .map((carrier): Marks => this.#marks.get(carrier) ?? {});
    const signatures = handedOn.flatMap(agentMarksIn).map(({ signature }) => signature);
    const worktree = marks[TASK_MARK] || null;
    return {
      agents: agentMarksIn(marks).filter(({ signature }) => !signatures.includes(signature)),
      worktree: handedOn.some((theirs) => theirs[TASK_MARK] === worktree) ? null : worktree,
      folderBefore: marks[FOLDER_BEFORE] ?? null,
    };
  }

  /** Whether Honk ran it in a task for a person, or it descends from what was. */
  isOfVisit(subject: ObservedProcess): boolean {
    return Boolean(this.#marksOrBorrowed(subject)?.[VISITOR_MARK]);
  }

  /** Whether it came from a pane of a live tmux server that an agent started. */
  isFromMarkedTmux(subject: ObservedProcess): boolean {
    const marks = this.#marks.get(subject) ?? {};
    const isTmux = (carrier: ObservedProcess): boolean => this.#scan.label(carrier).name === 'tmux';
    return this.#carriers.some(
      (carrier) => isTmux(carrier) && this.#mayHaveHandedOn(carrier, subject, marks),
    );
  }

  /** As they stand in its environment, first-hand or not. The worktree is undefined when that cannot be read. */
  carriedBy(subject: ObservedProcess): { carries: AgentMark[]; worktree: string | null | undefined } {
    const marks = this.#marks.get(subject);
    if (!marks) return { carries: [], worktree: undefined };
    return { carries: agentMarksIn(marks), worktree: marks[TASK_MARK] || null };
  }

  #mayHaveHandedOn(carrier: ObservedProcess, subject: ObservedProcess, { TMUX: tmux }: Marks): boolean {
    if (!isOlder(carrier, subject)) return false;
    if (this.#scan.label(carrier).name !== 'tmux') return true;
    return Number(TMUX_SERVER.exec(tmux ?? '')?.[1]) === (carrier.innerPid ?? carrier.pid);
  }

  /** macOS withholds the environment of its own programs, such as the `sh` that wraps a server. */
  #marksOrBorrowed(subject: ObservedProcess): Marks | undefined {
    const own = this.#marks.get(subject);
    if (own || subject.descriptors === null || readInvocation(subject).interactiveShell) return own;
    const { tree, label } = this.#scan;
    const children = tree.children(subject).filter((child) => label(child).kind === 'other');
    return children.map((child) => this.#marksOrBorrowed(child)).find((marks) => marks && isMarked(marks));
  }
}

function isMarked(marks: Marks): boolean {
  return Boolean(marks[TASK_MARK]) || agentMarksIn(marks).length > 0;
}
