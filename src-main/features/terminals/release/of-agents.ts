import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { commandFor, type Refusal, type Refusals, type Remedy } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { release } from './release.ts';

/**
 * The release that a program may ask for: only of agents that have a finding. As a remedy of its own,
 * it has the executor check that again before anything is taken.
 */
export function releaseOfAgents({ isByName }: { isByName: boolean }): Remedy {
  return {
    ...release,
    consider(assessment, subjects, request) {
      const outOfBounds: Refusals = new Map();
      for (const subject of subjects) {
        const refusal = refuse(assessment, subject, isByName);
        if (refusal) outOfBounds.set(subject, refusal);
      }
      const agents = subjects.filter((subject) => !outOfBounds.has(subject));
      const prospect = release.consider(assessment, agents, request);
      return { ...prospect, refusals: new Map([...outOfBounds, ...prospect.refusals]) };
    },
  };
}

function refuse(
  { findings, label }: Assessment,
  subject: ObservedProcess,
  isByName: boolean,
): Refusal | null {
  const finding = findings.get(subject);
  if (!finding) return { reason: 'it is not a suspected leak' };
  if (label(subject).kind !== 'agent') {
    return { reason: 'it is not a known agent, so only a person may have it released' };
  }
  if (finding.program === undefined || isByName) return null;
  return {
    reason: 'it is one of a group, which is released only by name',
    run: commandFor('release', finding.consequences.ended),
  };
}
