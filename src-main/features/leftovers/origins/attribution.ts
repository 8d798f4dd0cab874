import { readInvocation } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import type { Agent } from './agents.ts';
import { Claims, type Clues, type Origin } from './claims.ts';
import { isReaper } from './marks.ts';

/** Whose a process is. Its children share this, unless they show otherwise. */
export type Standing =
  /** `isCertain` is false when the agent is only taken for its own. */
  | { kind: 'ofAgent'; agent: Agent; isCertain: boolean }
  /** It is in the tree of `root`, whose agent has gone. */
  | { kind: 'left'; root: ObservedProcess; origin: Origin }
  /** It may have come from an agent, but is in the care of this live process. */
  | { kind: 'inCare'; keeper: ObservedProcess }
  /** A person started it, though it has an agent's mark. */
  | { kind: 'persons' }
  | { kind: 'stranger' };

const STRANGER: Standing = { kind: 'stranger' };
const PERSONS: Standing = { kind: 'persons' };

export interface Attribution {
  /** Strangers are left out. Each parent comes before its children. */
  standings: Map<ObservedProcess, Standing>;
  claims: Claims;
}

/** Says whose each process is, from the top of the tree down. */
export function attribute(scan: Scan, clues: Clues): Attribution {
  const { tree, label } = scan;
  const claims = new Claims(scan, clues);
  const agentOf = new Map(clues.agents.flatMap((agent) => agent.family.map((each) => [each, agent])));

  function standingOf(subject: ObservedProcess, above: Standing): Standing {
    const itself = agentOf.get(subject);
    if (itself) return { kind: 'ofAgent', agent: itself, isCertain: true };
    if (above.kind === 'stranger') {
      const hasClue = clues.marks.mayBeMarked(subject) || clues.sightings.has(subject);
      return hasClue && !isReaper(scan, subject) ? standingByClaims(subject) : STRANGER;
    }
    // An agent may open an editor, but what runs in there is the person's.
    const isAgentsHost = above.kind === 'ofAgent' && label(subject).kind === 'host';
    return isAgentsHost ? { kind: 'inCare', keeper: subject } : above;
  }

  function standingByClaims(subject: ObservedProcess): Standing {
    if (clues.sightings.of(subject).some(({ arePersons }) => arePersons)) return PERSONS;
    const origin = claims.originOf(subject);
    if (!origin) return STRANGER;
    if (isVisiting(scan, clues, subject)) return PERSONS;
    const keeper = label(subject).kind === 'host' ? subject : hostingProcess(scan, subject, origin);
    if (keeper) return { kind: 'inCare', keeper };
    const owner = claims.ownerOf(subject);
    if (!owner) {
      return isFromPersonsShell(scan, clues, subject, origin)
        ? PERSONS
        : { kind: 'left', root: subject, origin };
    }
    const agent = agentOf.get(owner.process);
    return agent
      ? { kind: 'ofAgent', agent, isCertain: owner.isNamed }
      : { kind: 'inCare', keeper: owner.process };
  }

  const standings = new Map<ObservedProcess, Standing>();
  // Parent links that loop have no top, so those processes stay strangers.
  const reached = tree.all.filter(({ parentPid }) => !tree.get(parentPid));
  for (const subject of reached) {
    const parent = tree.get(subject.parentPid);
    const standing = standingOf(subject, (parent && standings.get(parent)) ?? STRANGER);
    if (standing !== STRANGER) standings.set(subject, standing);
    reached.push(...tree.children(subject));
  }
  return { standings, claims };
}

/** An agent can hand its variables to an editor or a terminal that runs already, for a new window. */
function hostingProcess(
  scan: Scan,
  subject: ObservedProcess,
  { wasSeen }: Origin,
): ObservedProcess | undefined {
  const parent = scan.tree.get(subject.parentPid);
  if (!parent || wasSeen || isReaper(scan, parent)) return undefined;
  const { kind, isHonk } = scan.label(parent);
  return (kind === 'host' && !isHonk) || isShellInUse(subject) ? parent : undefined;
}

/** A person's command in a task, for which Honk still waits. What outlives that command is the task's. */
function isVisiting(scan: Scan, { marks }: Clues, subject: ObservedProcess): boolean {
  const parent = scan.tree.get(subject.parentPid);
  return parent !== undefined && scan.label(parent).isHonk && marks.isOfVisit(subject);
}

/** A shell adopts no orphans, so its child was typed there. So was a detached job in a marked pane's session. */
function isFromPersonsShell(
  scan: Scan,
  { marks }: Clues,
  subject: ObservedProcess,
  { wasSeen }: Origin,
): boolean {
  if (wasSeen) return false;
  const { tree } = scan;
  const parent = tree.get(subject.parentPid);
  if (parent && !isReaper(scan, parent) && isShellInUse(parent)) return true;
  const leader = tree.get(subject.sessionId ?? 0);
  if (!leader || !marks.marked.has(leader) || leader.controllingPty === null) return false;
  const above = tree.get(leader.parentPid);
  const isPane = above !== undefined && scan.label(above).kind === 'host' && !scan.label(above).isHonk;
  return isPane || isShellInUse(leader);
}

/** A person may be typing to it. */
export function isShellInUse(subject: ObservedProcess): boolean {
  return subject.controllingPty !== null && readInvocation(subject).interactiveShell;
}
