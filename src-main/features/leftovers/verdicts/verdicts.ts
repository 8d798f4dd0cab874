import type { Leftover } from '../../../contract/leftovers/leftovers.ts';
import { describeSubject } from '../../../contract/remedies/wording.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ByProcess, Sockets, Streams } from '../../../core/processes/details.ts';
import { keyOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import { AGENTS } from '../../../core/processes/program-rules.ts';
import { nameOf, whyProtected, type Scan } from '../../../core/processes/scan.ts';
import { stateFile } from '../../../system/paths.ts';
import type { Census } from '../origins/census.ts';
import { agentMarksIn, type AgentMark } from '../origins/marks.ts';
import type { Candidate } from './candidates.ts';

/** `reason` completes "since …". */
export type Verdict = Pick<Leftover, 'kind' | 'action' | 'reason' | 'kept_by'>;

interface Sparing extends Scan {
  /** Null when the file cannot be read. */
  kept: Set<string> | null;
}

interface Grounds extends Sparing, Pick<Census, 'marks' | 'sightings'> {
  sockets: ByProcess<Sockets>;
  streams: ByProcess<Streams>;
  /** For each stranded agent, which proof of its abandonment is missing, or null when none is. */
  missingProofs: ByProcess<string | null>;
}

const MAY_BE_WANTED = 'you may still want it, or it may not have finished';
const PROVED = {
  tool_server: 'its agent has gone, and nothing else is connected to it',
  agent: 'nobody can reach it any more, and it has no work under way',
};

/** The first that fits decides. */
export function judge(grounds: Grounds, candidate: Candidate): Verdict {
  const kind = kindOf(grounds, candidate);
  const spared = whySpared(grounds, candidate.members);
  if (spared) return { kind, ...spared };
  if (kind === 'job') return { kind, action: 'manual', reason: MAY_BE_WANTED };

  const missing = kind === 'agent' ? whyAgentInUse(grounds, candidate) : whyServerInUse(grounds, candidate);
  if (missing) return { kind, action: 'manual', reason: missing };
  return { kind, action: 'clean', reason: PROVED[kind] };
}

/** Null unless it is `never` or `kept`. */
export function whySpared(grounds: Sparing, members: Candidate['members']): Omit<Verdict, 'kind'> | null {
  const protection = whyNever(grounds, members);
  if (protection) return { action: 'never', reason: protection };
  const keeping = whyKept(grounds, members);
  return keeping && { action: 'kept', ...keeping };
}

/** Whether its streams are worth reading. */
export function mayBeToolServer({ marks }: Pick<Census, 'marks'>, candidate: Candidate): boolean {
  return !candidate.stranded && !marksOf(marks, candidate).some(({ isOfCommand }) => isOfCommand);
}

function kindOf(grounds: Grounds, candidate: Candidate): Verdict['kind'] {
  if (candidate.stranded) return 'agent';
  const isDeserted = grounds.streams.get(candidate.root)?.stdin === 'deserted';
  return isDeserted && mayBeToolServer(grounds, candidate) ? 'tool_server' : 'job';
}

function whyNever(grounds: Scan, members: Candidate['members']): string | null {
  const [root] = members;
  for (const member of members) {
    const protection = whyProtected(grounds, member);
    if (!protection) continue;
    return member === root ? protection : `${named(grounds, member)} runs under it, and ${protection}`;
  }
  return null;
}

function whyKept(grounds: Sparing, members: ObservedProcess[]): Pick<Verdict, 'reason' | 'kept_by'> | null {
  const { kept, policy, label } = grounds;
  const entry = policy.keepList.find((each) => members.some((member) => each.covers(member, label(member))));
  if (entry) {
    return { reason: `it matches "${displayText(entry.text)}" in leftovers.keep`, kept_by: 'setting' };
  }
  if (!kept) {
    return {
      reason: `the list of what you keep cannot be read. Delete ${stateFile('kept')}`,
      kept_by: 'pid',
    };
  }
  const isKept = members.some((member) => kept.has(keyOf(member)));
  return isKept ? { reason: 'you chose to keep it', kept_by: 'pid' } : null;
}

function whyAgentInUse({ missingProofs }: Grounds, { root }: Candidate): string | null {
  const missing = missingProofs.get(root);
  if (missing === undefined) return 'Honk cannot tell whether it is in use';
  // Such an agent has not failed to exit. It was told not to, which is a sign that someone wants it.
  return missing ?? (root.ignoresHangup ? 'it was set to ignore the closing of its terminal' : null);
}

/** A job that a tool server has started has its marks and dead streams too, so every member needs the proof. */
function whyServerInUse(grounds: Grounds, candidate: Candidate): string | null {
  const { root, members, origin } = candidate;
  const rule = AGENTS[origin.agent ?? '']?.marks;
  if (!origin.wasSeen) return 'Honk did not see it serve its agent, so it may be a job';
  if (!rule) return 'Honk cannot tell this agent’s tool servers from its commands';
  const isMarked = marksOf(grounds.marks, candidate).some(({ agent }) => agent === origin.agent);
  const isTold = rule.onAll.length > 0 ? isMarked : members.some((member) => grounds.marks.has(member));
  if (!isTold) return 'its environment does not show whether it is a tool server or a command';

  for (const member of members) {
    const doubt = doubtAbout(grounds, member);
    if (doubt) return `${member === root ? 'it' : `${named(grounds, member)}, under it,`} ${doubt}`;
  }
  return null;
}

function doubtAbout({ sightings, streams, sockets }: Grounds, member: ObservedProcess): string | null {
  const { stdin, stdout } = streams.get(member) ?? {};
  const { connections, hasLocalClient } = sockets.get(member) ?? {};
  if (!sightings.wasFed(member)) {
    return 'was not seen to serve the agent, and may be a job that a server started';
  }
  if (stdin !== 'deserted' || stdout !== 'deserted') return 'may still have someone at its input or output';
  if (member.leadsSession) return 'was started to outlive its agent, apart from any terminal';
  if (hasLocalClient) return 'has another program connected to its Unix socket';
  if (!connections) return 'has connections that Honk cannot read';
  return connections.length > 0 ? 'has a network connection open' : null;
}

function marksOf(marks: Census['marks'], { members }: Candidate): AgentMark[] {
  return members.flatMap((member) => {
    const own = marks.get(member);
    return own ? agentMarksIn(own) : [];
  });
}

function named(scan: Scan, member: ObservedProcess): string {
  return describeSubject({ name: nameOf(scan, member), pid: member.pid });
}
