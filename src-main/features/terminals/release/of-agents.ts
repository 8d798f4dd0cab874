import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { judgedLeaks } from '../findings/judge.ts';
import { commandFor, type Refusals, type TerminalRefusal } from '../remedies/refusals.ts';
import { release } from './release.ts';

/**
 * The release that a program may ask for: only of agents that have a finding. As a remedy of its own,
 * it has the executor check that again before anything is taken.
 */
export function releaseOfAgents({ isByName }: { isByName: boolean }, base = release): typeof release {
  return {
    ...release,
    consider(assessment, subjects, request) {
      const outOfBounds: Refusals = new Map();
      for (const subject of subjects) {
        const refusal = refuse(assessment, subject, isByName);
        if (refusal) outOfBounds.set(subject, refusal);
      }
      const agents = subjects.filter((subject) => !outOfBounds.has(subject));
      const proposal = base.consider(assessment, agents, request);
      return { ...proposal, refusals: new Map([...outOfBounds, ...proposal.refusals]) };
    },
  };
}

function refuse(assessment: Assessment, subject: ObservedProcess, isByName: boolean): TerminalRefusal | null {
  const finding = judgedLeaks(assessment).get(subject);
  if (!finding) return { kind: 'noFinding' };
  if (assessment.label(subject).kind !== 'agent') return { kind: 'needsPerson' };
  if (finding.program === undefined || isByName) return null;
  return { kind: 'inGroup', run: commandFor('release', finding.consequences.ended) };
}
