import { describeSubject } from '../../../contract/remedies/wording.ts';
import type { TaggedIn } from '../../../contract/text/phrasebook.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import type { Refusal } from '../../../core/remedies/remedy.ts';
import type { Survey } from '../survey.ts';
import type { Exemption } from '../verdicts/exemptions.ts';

const EXEMPT: Record<Exemption['what'], string> = {
  host: 'a program that people work in',
  agent: 'a running agent, or part of one',
  window: 'an app with a window',
  shared: 'a helper that other programs share',
  shell: 'a shell on an open terminal',
  parent: 'which started it and is still connected to it',
};

/** `who` is null when it is the process itself. */
interface Other {
  who: string | null;
}

/** Why a process is left alone, in words that follow "since". */
export const LEFTOVER_REFUSALS = {
  stranger: () => 'nothing shows that an agent left it',
  ofLiveAgent: ({ who }: Other) =>
    who ? `it belongs to ${who}, which is still running` : 'it is an agent that is still running',
  mayBeOfAgent: ({ who }: Other) =>
    `it may belong to ${who}, which is still running. Nothing shows which agent started it`,
  inCare: ({ who }: Other) => (who ? `it belongs to ${who}, which is still running` : `it is ${EXEMPT.host}`),
  exempt: ({ who, what }: Other & Pick<Exemption, 'what'>) =>
    who ? `it runs together with ${who}, ${EXEMPT[what]}` : `it is ${EXEMPT[what]}`,
  notChosen: ({ reason }: { reason: string }) => reason,
  debugged: ({ who }: Other) =>
    `a debugger has paused ${who ?? 'it'}, so a signal would wait and end it later. Detach the debugger first`,
};

export type LeftoverRefusal = Refusal<TaggedIn<typeof LEFTOVER_REFUSALS>>;

/** For a process that is in no leftover. */
export function whyNoLeftover(found: Survey, subject: ObservedProcess): LeftoverRefusal {
  const standing = found.standings.get(subject);
  const exemption = found.exemptions.get(subject);
  if (standing?.kind === 'ofAgent') {
    const facts = otherThan(found, subject, standing.agent.head);
    if (standing.isCertain) return { kind: 'ofLiveAgent', facts };
    return {
      kind: 'mayBeOfAgent',
      facts,
      run: ['honk', 'watchdog', 'pty', 'clean', '--pid', String(subject.pid)],
    };
  }
  if (standing?.kind === 'inCare') {
    return { kind: 'inCare', facts: otherThan(found, subject, standing.keeper) };
  }
  if (!exemption) return { kind: 'stranger' };
  return { kind: 'exempt', facts: { ...otherThan(found, subject, exemption.member), what: exemption.what } };
}

export function otherThan(found: Survey, subject: ObservedProcess, other: ObservedProcess): Other {
  return { who: other === subject ? null : describeSubject({ name: nameOf(found, other), pid: other.pid }) };
}
