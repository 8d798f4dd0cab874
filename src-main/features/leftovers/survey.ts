import type { ByProcess, Sockets, Streams } from '../../core/processes/details.ts';
import type { ObservedProcess } from '../../core/processes/observation.ts';
import type { Scan } from '../../core/processes/scan.ts';
import { takeCensus, type Census } from './origins/census.ts';
import { readSightings } from './origins/sightings.ts';
import { strandedAgents, treesLeft, type Candidate } from './verdicts/candidates.ts';
import { findExemption, findUser, type Exemption } from './verdicts/exemptions.ts';
import { readKept } from './verdicts/keep-list.ts';
import { judge, mayBeToolServer, type Verdict } from './verdicts/verdicts.ts';

/** What this feature needs of the one that knows terminals. */
export interface Terminals {
  /** For each agent, which proof of its abandonment is missing, or null. `isFinal` asks for its CPU's second look. */
  missingProofs(scan: Scan, agents: ObservedProcess[], isFinal: boolean): Promise<ByProcess<string | null>>;
}

/** A leftover. */
export interface Tree extends Candidate, Verdict {}

/** A scan with all that is known of agents and their leftovers. Reports and plans are pure functions of it. */
export interface Survey extends Scan, Census {
  trees: Tree[];
  treeOf: ByProcess<Tree>;
  /** For each member of a tree that only looks like a leftover. */
  exemptions: ByProcess<Exemption>;
  /** Of the members of leftovers, and of all that belongs to a live agent. */
  sockets: ByProcess<Sockets>;
}

/** `isFinal` is for the survey that a signal will rest on. */
export async function survey(scan: Scan, terminals: Terminals, isFinal = false): Promise<Survey> {
  const census = await takeCensus(scan, readSightings());
  const candidates = [...treesLeft(scan, census), ...(await strandedAgents(scan, census))];
  const ofAgents = [...census.agents.values()].flat();
  const sockets = await scan.details.sockets([...ofAgents, ...candidates.flatMap(({ members }) => members)]);

  const servers = candidates.filter((each) => mayBeToolServer(census, each));
  const streams = await scan.details.streams(servers.flatMap(({ members }) => members));

  const leftovers: Candidate[] = [];
  const exemptions: ByProcess<Exemption> = new Map();
  for (const candidate of candidates) {
    const isLive = (member: ObservedProcess): boolean => isOfLiveAgent(census, candidate, member);
    const exemption =
      findExemption(scan, candidate.members, sockets, isLive) ?? findUser(scan, candidate, streams);
    if (!exemption) leftovers.push(candidate);
    else for (const member of candidate.members) exemptions.set(member, exemption);
  }

  const trees = await judgeAll({ ...scan, ...census, sockets, streams }, leftovers, (agents) =>
    terminals.missingProofs(scan, agents, isFinal),
  );
  const treeOf = new Map(trees.flatMap((tree) => tree.members.map((member) => [member, tree])));
  return { ...scan, ...census, trees, treeOf, exemptions, sockets };
}

/** A job queue runs each job with the environment of whoever sent it, so a member may be another agent's. */
function isOfLiveAgent(
  { standings, claims }: Census,
  { root, stranded }: Candidate,
  member: ObservedProcess,
): boolean {
  const standing = standings.get(member);
  if (standing?.kind === 'ofAgent') return standing.agent !== stranded;
  // A root has no owner, or it would be no candidate.
  return member !== root && claims.ownerOf(member)?.isNamed === true;
}

async function judgeAll(
  known: Scan & Census & Pick<Survey, 'sockets'> & { streams: ByProcess<Streams> },
  leftovers: Candidate[],
  askTerminals: (agents: ObservedProcess[]) => Promise<ByProcess<string | null>>,
): Promise<Tree[]> {
  if (leftovers.length === 0) return [];
  const agents = leftovers.flatMap(({ stranded }) => stranded?.head ?? []);
  const grounds = {
    ...known,
    missingProofs: agents.length > 0 ? await askTerminals(agents) : new Map(),
    kept: readKept(),
  };
  return leftovers.map((candidate) => ({ ...candidate, ...judge(grounds, candidate) }));
}
