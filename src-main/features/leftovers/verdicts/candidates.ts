import type { NonEmpty } from '../../../contract/collections.ts';
import { STDERR, STDOUT, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import type { Agent } from '../origins/agents.ts';
import type { Census } from '../origins/census.ts';
import type { Origin } from '../origins/claims.ts';

/** A tree that is a leftover, unless one of its members exempts it. */
export interface Candidate {
  root: ObservedProcess;
  /** The root first, and each parent before its children. */
  members: NonEmpty<ObservedProcess>;
  origin: Origin;
  /** Set when the root is itself an agent, whose terminal has closed. */
  stranded?: Agent;
}

export function treesLeft({ tree }: Scan, { standings }: Census): Candidate[] {
  const candidates: Candidate[] = [];
  for (const [root, standing] of standings) {
    if (standing.kind !== 'left' || standing.root !== root) continue;
    candidates.push({ root, members: [root, ...tree.descendants(root)], origin: standing.origin });
  }
  return candidates;
}

/** One whose output goes to a log was sent to the background, and is at work. */
export async function strandedAgents(scan: Scan, census: Census): Promise<Candidate[]> {
  const unattached = [...census.agents.keys()].filter((agent) => !isAttached(scan, census, agent));
  const streams = await scan.details.streams(unattached.map(({ head }) => head));
  const stranded = unattached.filter(
    ({ head }) => streams.get(head)?.stdout === 'revoked' && !logsErrors(head),
  );
  return stranded.map((agent) => ({
    root: agent.head,
    members: [agent.head, ...scan.tree.descendants(agent.head)],
    origin: { agent: agent.name, worktree: agent.worktree ?? null, wasSeen: true },
    stranded: agent,
  }));
}

/** Whether a person, a task or another agent may still reach it. */
function isAttached(scan: Scan, { standings, claims }: Census, { head, family, isTask }: Agent): boolean {
  if (isTask || family.some((each) => hasOpenTerminal(scan, each))) return true;
  const isAgents = (above: ObservedProcess): boolean => standings.get(above)?.kind === 'ofAgent';
  return scan.tree.ancestors(head).some(isAgents) || claims.ownerOf(head) !== null;
}

/** macOS lists no descriptor that was revoked, so there only the output counts. */
function logsErrors({ descriptors }: ObservedProcess): boolean {
  const isOnTerminal = (stream: number): boolean => descriptors?.some(({ fd }) => fd === stream) ?? false;
  return isOnTerminal(STDOUT) && !isOnTerminal(STDERR);
}

function hasOpenTerminal({ observation }: Scan, { controllingPty, descriptors }: ObservedProcess): boolean {
  const slaves = (descriptors ?? []).filter(({ end, fd }) => end === 'slave' && fd <= STDERR);
  const ids = [controllingPty, ...slaves.map(({ pty }) => pty)];
  return observation.ptys.some(({ id, master }) => master !== 'closed' && ids.includes(id));
}
