import type { RemedyRequest } from '../../../contract/remedies/plan.ts';
import type { Target } from '../../../contract/remedies/target.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import type { ActContext, Proposal, Remedy } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import type { Consequences } from '../ledger/consequences.ts';
import { isMereHeir } from '../ledger/inheritance.ts';
import type { Refusals } from './refusals.ts';

export interface TerminalProposal<Shape extends Target = Target> extends Proposal<Shape> {
  refusals: Refusals;
  /** What all the steps together would do. */
  consequences: Consequences;
}

export type TerminalContext = ActContext<Assessment>;

/** A remedy that works from an assessment, and frees terminals. */
export interface TerminalRemedy<Shape extends Target = Target> extends Remedy<Shape, Assessment> {
  consider(
    assessment: Assessment,
    subjects: ObservedProcess[],
    request: RemedyRequest,
  ): TerminalProposal<Shape>;
  /** Whether a finding lists it, as available or not. Left out, every finding does. */
  concerns?(assessment: Assessment, subject: ObservedProcess): boolean;
}

/** The reason of a step. */
export function reasonFor(assessment: Assessment, subject: ObservedProcess): string {
  const { findings, ledger } = assessment;
  const finding = findings.get(subject);
  if (finding) return finding.reason;
  if (isMereHeir(ledger, subject)) return 'holds terminals that it inherited, and that nothing uses';
  const [host] = [...findings].find(([, { helpers }]) => helpers?.includes(subject)) ?? [];
  if (host) return `runs in the background, and keeps a terminal of ${nameOf(assessment, host)} open`;
  return 'is not a suspected leak; you chose it yourself';
}
