import type { AuditEntry } from '../../contract/audit/entry.ts';
import type { Effect, Plan, RemedyRequest, Skipped, Verb } from '../../contract/remedies/plan.ts';
import type { Attempt, Figures, Outcome } from '../../contract/remedies/result.ts';
import type { ProcessTarget, Target } from '../../contract/remedies/target.ts';
import type { Phrasebook, Tagged } from '../../contract/text/phrasebook.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { Harm } from '../processes/protection.ts';
import type { Scan } from '../processes/scan.ts';
import type { Scanner } from '../processes/scanner.ts';

/** What a remedy would do to one process, and why. The plan adds who that process is. */
export type Step<Shape extends Target = Target> = Shape extends Target
  ? Omit<Shape, Exclude<keyof ProcessTarget, 'reason' | 'caution' | 'risks'>>
  : never;

/** Why a process is left alone, and the way further, if there is one. */
export type Refusal<Why extends Tagged = Tagged> = Why & Pick<Skipped, 'run' | 'resume'>;

export interface Proposal<Shape extends Target = Target> {
  /** Each subject is in one of these two. For a part of an app or a task, the step is for its main process. */
  steps: Map<ObservedProcess, Step<Shape>>;
  refusals: Map<ObservedProcess, Refusal>;
  /** Where that depends on the steps. */
  verb?: Verb;
}

/** The plan that is being carried out, and the scan that it was made from a moment ago. */
export interface ActContext<View extends Scan = Scan> {
  scanner: Scanner;
  before: View;
  plan: Plan;
}

/**
 * Something that can be done to a process. It answers two questions, and the executor owns the rest:
 * protection, the recheck and the audit trail.
 */
export interface Remedy<Shape extends Target = Target, View extends Scan = Scan> {
  kind: string;
  verb: Verb;
  harm: Harm;
  /** It is never applied to a process that a person has not picked. */
  needsNaming?: true;
  /** The words for its refusals, each of which follows "since". */
  refusals?: Phrasebook;
  /** Left out, it works from a plain scan, and nothing is counted. */
  meter?: Meter<View>;
  /** What would it do here, or why can it not? Pure. The subjects are alive, and none is protected. */
  consider(view: View, subjects: ObservedProcess[], request: RemedyRequest): Proposal<Shape>;
  /** Does it, to a target whose identity has just been checked. All targets of a plan go at once. */
  act(target: Shape, context: ActContext<View>): Promise<Outcome>;
  /** What is left to do when a target that outlasted `act` has exited after all. */
  finish?(target: Shape, context: ActContext<View>): Promise<Outcome>;
  /** Adds to a plan what a person should hear before saying yes. */
  advise?(view: View, plan: Plan): Plan;
}

/** How a feature's remedies read the machine, and count what they free. `View` is a scan with what the feature adds. */
export interface Meter<View extends Scan> {
  /** Scans afresh: once to plan, and again just before acting. */
  read(scanner: Scanner, request: RemedyRequest, stage: 'plan' | 'act'): Promise<View>;
  /** Whom a request that names no process is about. */
  suspects(view: View): ObservedProcess[];
  describe(view: View, subject: ObservedProcess): Partial<ProcessTarget>;
  /** One more risk of acting on this process, whichever the remedy, or null. */
  doubtAbout(view: View, subject: ObservedProcess): string | null;
  effectOf(view: View, proposal: Proposal): Effect;
  /** The deadline is how long it may wait for what ends along with the targets. */
  measure(context: ActContext<View>, attempts: Attempt[], deadline: number): Promise<Measurement>;
}

export interface Measurement {
  /** In the same order, each with its own figures. */
  attempts: Attempt[];
  figures: Figures;
  /** What the audit trail keeps of those figures, beside each outcome. */
  audited?: Partial<AuditEntry>;
}
