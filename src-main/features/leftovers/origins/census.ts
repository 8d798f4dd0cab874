import { groupBy } from '../../../contract/collections.ts';
import { FOLDER_BEFORE, type ByProcess, type Marks } from '../../../core/processes/details.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { findAgents, type Agent } from './agents.ts';
import { attribute, type Attribution } from './attribution.ts';
import { MarkReader } from './marks.ts';
import { findRepositories, type Repositories } from './repositories.ts';
import type { Sightings } from './sightings.ts';

/** Whose every process is. */
export interface Census extends Attribution {
  marks: ByProcess<Marks>;
  reader: MarkReader;
  sightings: Sightings;
  repositories: Repositories;
  /** Each live agent, with all that belongs to it, itself first. */
  agents: Map<Agent, ObservedProcess[]>;
}

export async function takeCensus(scan: Scan, sightings: Sightings): Promise<Census> {
  const readable = scan.tree.all.filter(({ descriptors }) => descriptors !== null);
  const marks = await scan.details.marks(readable);
  const reader = new MarkReader(scan, marks);
  const agents = findAgents(scan, reader);

  const seen = readable.filter((subject) => sightings.has(subject));
  const ofInterest = [...agents.map(({ head }) => head), ...reader.marked, ...seen];
  const foldersBefore = [...reader.marked].map((subject) => marks.get(subject)?.[FOLDER_BEFORE] ?? null);
  const repositories = await findRepositories([...ofInterest.map(({ folder }) => folder), ...foldersBefore]);

  const attribution = attribute(scan, { marks: reader, sightings, agents, repositories });
  const byAgent = groupBy(attribution.standings, ([, each]) => each.kind === 'ofAgent' && each.agent);
  const belongingsOf = (agent: Agent): ObservedProcess[] => {
    const subjects = (byAgent.get(agent) ?? []).map(([subject]) => subject);
    return [...new Set([agent.head, ...subjects])];
  };
  const withBelongings = new Map(agents.map((agent) => [agent, belongingsOf(agent)]));
  return { ...attribution, marks, reader, sightings, repositories, agents: withBelongings };
}
