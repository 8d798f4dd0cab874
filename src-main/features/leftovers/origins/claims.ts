import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { AGENTS } from '../../../core/processes/program-rules.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import type { Agent } from './agents.ts';
import { isOlder, type AgentMark, type FirstHand, type MarkReader } from './marks.ts';
import { areApart, areTogether, type Repositories } from './repositories.ts';
import type { Sighting, Sightings } from './sightings.ts';

/** Which agent a process came from. */
export interface Origin {
  /** Null when only its task is known. */
  agent: string | null;
  worktree: string | null;
  wasSeen: boolean;
}

/** A live agent that a process belongs to. */
export interface Owner {
  /** The process that is named. It may be an agent under a name that Honk does not know. */
  process: ObservedProcess;
  /** False when nothing names the agent, and this one is only taken for it. */
  isNamed: boolean;
}

export interface Clues {
  marks: MarkReader;
  sightings: Sightings;
  agents: Agent[];
  repositories: Repositories;
}

/** What sightings and marks say of one process, apart from its place in the tree. */
export class Claims {
  readonly #scan: Scan;
  readonly #clues: Clues;

  constructor(scan: Scan, clues: Clues) {
    this.#scan = scan;
    this.#clues = clues;
  }

  /** Null for a stranger. */
  originOf(subject: ObservedProcess): Origin | null {
    const [seen] = this.#clues.sightings.of(subject);
    const { agents, worktree } = this.#clues.marks.firstHand(subject);
    if (seen) return { agent: seen.agent, worktree: worktree ?? seen.worktree, wasSeen: true };
    if (agents.length === 0 && worktree === null) return null;
    return { agent: agents[0]?.agent ?? null, worktree, wasSeen: false };
  }

  /** One live agent is enough, since what an inner agent leaves is still the outer one's. */
  ownerOf(subject: ObservedProcess): Owner | null {
    const sightings = this.#clues.sightings.of(subject);
    const marks = this.#clues.marks.firstHand(subject);
    const named = this.#seenUnder(sightings) ?? this.#namedByPid(subject, marks.agents);
    if (named) return { process: named, isNamed: true };

    const isUnnamed = ({ agent, pids }: AgentMark): boolean =>
      pids.length === 0 && !sightings.some((seen) => seen.agent === agent);
    const programs = marks.agents.filter(isUnnamed).map(({ agent }) => agent);
    const likely =
      this.#takenFor(subject, programs, marks) ??
      this.#runningItsTask(subject, marks) ??
      this.#handingOn(subject, marks);
    if (!likely) return null;
    return { process: likely.head, isNamed: likely.isTask && likely.worktree === marks.worktree };
  }

  #seenUnder(sightings: Sighting[]): ObservedProcess | undefined {
    const keys = sightings.flatMap(({ family }) => family);
    return keys.map((key) => this.#scan.tree.withKey(key)).find(Boolean);
  }

  /** A mark means the process that had the PID then, and so never a younger one. */
  #namedByPid(subject: ObservedProcess, marks: AgentMark[]): ObservedProcess | undefined {
    const pids = marks.flatMap((mark) => mark.pids);
    if (pids.length === 0) return undefined;
    const inContainers = this.#clues.agents
      .flatMap(({ family }) => family)
      .filter(({ innerPid }) => innerPid !== undefined && pids.includes(innerPid));
    const candidates = [...inContainers, ...pids.flatMap((pid) => this.#scan.tree.get(pid) ?? [])];
    return candidates.find((each) => isOlder(each, subject));
  }

  #takenFor(
    subject: ObservedProcess,
    programs: string[],
    { worktree, folderBefore }: FirstHand,
  ): Agent | undefined {
    const { agents, repositories } = this.#clues;
    const mayBeIt = (agent: Agent): boolean => {
      if (!programs.includes(agent.name) || !isOlder(agent.head, subject)) return false;
      if (worktree !== null && agent.worktree !== undefined) return agent.worktree === worktree;
      // An agent often starts a sibling project's server, after `cd ../api`.
      const cameFromIt = areTogether(repositories, agent.head.folder, folderBefore);
      return cameFromIt || !areApart(repositories, agent.head.folder, subject.folder);
    };
    const candidates = agents.filter(mayBeIt);
    return candidates.find(({ head }) => head.folder === subject.folder) ?? candidates[0];
  }

  /** An agent that another started hands that one's mark on, and may set none of its own. */
  #handingOn(subject: ObservedProcess, { agents: marks }: FirstHand): Agent | undefined {
    const isSame = (theirs: AgentMark): boolean =>
      marks.some(({ signature }) => signature === theirs.signature);
    return this.#clues.agents.find(({ head, carries }) => isOlder(head, subject) && carries.some(isSame));
  }

  /** An agent that the task started, or that has outlived its session host, has the task's mark too. */
  #runningItsTask(subject: ObservedProcess, { worktree }: FirstHand): Agent | undefined {
    if (worktree === null) return undefined;
    const older = this.#clues.agents.filter(({ head }) => isOlder(head, subject));
    const ofTask = older.filter((agent) => agent.worktree === worktree);
    const mayBeOfTask = ({ isTask, worktree: own, head }: Agent): boolean =>
      isTask && own === undefined && !areApart(this.#clues.repositories, head.folder, subject.folder);
    // Any other agent would have marked its own jobs, if it marks any.
    const mayHaveStartedIt = ({ name }: Agent): boolean => !AGENTS[name]?.marks;
    return ofTask.find(({ isTask }) => isTask) ?? ofTask.find(mayHaveStartedIt) ?? older.find(mayBeOfTask);
  }
}
