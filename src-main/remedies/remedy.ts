import type { Manner, Skipped, Target, Terms } from '../contract/remedies/plan.ts';
import type { Outcome } from '../contract/remedies/result.ts';
import type { Assessment } from '../leaks/assessment.ts';
import type { Consequences } from '../leaks/consequences.ts';
import type { Scanner } from '../leaks/scanner.ts';
import type { ObservedProcess } from '../processes/observation.ts';

/** What a remedy would do to one process, and why. */
export type Step = Pick<Target, 'reason' | 'caution' | 'risks' | 'stopped' | 'signal'>;
export type Refusal = Pick<Skipped, 'reason' | 'run'>;

export interface Prospect {
  /** Each subject is in one of these two. */
  steps: Map<ObservedProcess, Step>;
  refusals: Map<ObservedProcess, Refusal>;
  /** Of all the steps together. */
  consequences: Consequences;
}

/**
 * Something that can be done to a process. It answers two questions, and the executor owns the rest:
 * protection, the recheck, the audit trail and the measurement.
 */
export interface Remedy {
  kind: string;
  manner: Manner;
  /** What would it free here, or why can it not? Pure. The subjects are alive, and none is protected. */
  consider(assessment: Assessment, subjects: ObservedProcess[], terms: Terms): Prospect;
  /** Does it, to a target whose identity has just been checked. All targets of a plan go at once. */
  act(target: Target, scanner: Scanner): Promise<Outcome>;
}
