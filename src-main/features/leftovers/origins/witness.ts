import { keyOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import type { Census } from './census.ts';
import { isOnServerChain } from './server-chain.ts';
import { recordSightings, type Sighting, type Witness } from './sightings.ts';

/** Writes down what runs under each live agent, for when that agent has gone. Throws when it cannot. */
export async function bearWitness(witness: Witness, scan: Scan, census: Census): Promise<void> {
  const { standings, sightings } = census;
  const isCertain = (subject: ObservedProcess): boolean => {
    const standing = standings.get(subject);
    return standing?.kind === 'ofAgent' && standing.isCertain && subject.descriptors !== null;
  };
  const seen = [...census.agents].map(([agent, belongings]) => ({
    agent,
    members: belongings.filter((each) => isCertain(each) && !agent.family.includes(each)),
  }));
  const mayBeServers = seen.flatMap(({ agent, members }) =>
    members.filter((each) => !sightings.wasFed(each) && isOnServerChain(scan, agent, each)),
  );
  const streams = await scan.details.streams(mayBeServers);

  const fresh = seen.map(({ agent, members }): Sighting => {
    const ownPids = agent.family.map(({ pid }) => pid);
    const wasFedByIt = (member: ObservedProcess): boolean =>
      sightings.wasFed(member) && sightings.of(member).every((each) => each.agent === agent.name);
    const isFedByIt = (member: ObservedProcess): boolean =>
      streams.get(member)?.feeders.some((pid) => ownPids.includes(pid)) ?? false;
    return {
      agent: agent.name,
      family: agent.family.map(keyOf),
      worktree: agent.worktree ?? null,
      members: members.map(keyOf),
      fed: members.filter((each) => wasFedByIt(each) || isFedByIt(each)).map(keyOf),
    };
  });
  const members = markedUnderHosts(scan, census).map(keyOf);
  const persons = { agent: null, family: [], worktree: null, members, fed: [], arePersons: true };
  recordSightings(witness, [...fresh, persons], scan.tree);
}

/** What a person runs in an editor or a tmux server that an agent opened. */
function markedUnderHosts({ tree, label }: Scan, { reader, standings }: Census): ObservedProcess[] {
  const isHost = (each: ObservedProcess): boolean => label(each).kind === 'host' && !label(each).isHonk;
  const isPersons = (subject: ObservedProcess): boolean => {
    const standing = standings.get(subject);
    if (standing?.kind === 'persons') return true;
    if (standing?.kind === 'inCare') return standing.keeper !== subject && isHost(standing.keeper);
    return (
      standing === undefined && (reader.isFromMarkedTmux(subject) || tree.ancestors(subject).some(isHost))
    );
  };
  return [...reader.marked].filter(isPersons);
}
