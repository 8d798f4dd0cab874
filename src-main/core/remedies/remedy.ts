import type { Manner, Plan, RemedyRequest, Skipped, Target } from '../../contract/remedies/plan.ts';
import type { Outcome } from '../../contract/remedies/result.ts';
import type { TaskOutcome } from '../../contract/tasks/tasks.ts';
import type { Assessment } from '../../features/terminals/assessment/assessment.ts';
import type { Consequences } from '../../features/terminals/ledger/consequences.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { Scanner } from '../processes/scanner.ts';

/** What a remedy would do to one process, and why. */
export type Step = Omit<
  Target,
  'pid' | 'start_id' | 'name' | 'command' | 'command_outline' | 'pty_count' | 'place'
>;
export type Refusal = Pick<Skipped, 'reason' | 'run' | 'resume'>;
export type Refusals = Map<ObservedProcess, Refusal>;

export interface Prospect {
  /** Each subject is in one of these two. For a part of an app or a task, the step is for its main process. */
  steps: Map<ObservedProcess, Step>;
  refusals: Refusals;
  /** Of all the steps together. */
  consequences: Consequences;
  /** Where that depends on the steps. */
  manner?: Manner;
}

/** What a remedy asks of the session host, whose code it may not import. */
export interface SessionHost {
  /** Stops the task whose agent has this PID, and starts it again. */
  restartTask(pid: number): Promise<TaskOutcome>;
}

/** The plan that is being carried out, and the scan that it was made from a moment ago. */
export interface Occasion {
  scanner: Scanner;
  before: Assessment;
  plan: Plan;
  /** Only where a person asks, since no task is restarted unattended. */
  sessionHost?: SessionHost;
}

/**
 * Something that can be done to a process. It answers two questions, and the executor owns the rest:
 * protection, the recheck, the audit trail and the measurement.
 */
export interface Remedy {
  kind: string;
  manner: Manner;
  /** It takes PTYs from a process that carries on. They need two looks, and Honk may be running inside it. */
  releases?: true;
  /** It ends nothing and takes nothing, so `safety.protect` does not hold it back. */
  isHarmless?: true;
  /** It is never applied to a process that a person has not picked. */
  needsNaming?: true;
  /** Whether a finding lists it, as available or not. Left out, every finding does. */
  concerns?(assessment: Assessment, subject: ObservedProcess): boolean;
  /** What would it free here, or why can it not? Pure. The subjects are alive, and none is protected. */
  consider(assessment: Assessment, subjects: ObservedProcess[], request: RemedyRequest): Prospect;
  /** Does it, to a target whose identity has just been checked. All targets of a plan go at once. */
  act(target: Target, occasion: Occasion): Promise<Outcome>;
  /** What is left to do when a target that outlasted `act` has exited after all. */
  finish?(target: Target, occasion: Occasion): Promise<Outcome>;
}

/** The reason of a step. */
export function reasonFor({ findings }: Assessment, subject: ObservedProcess): string {
  return findings.get(subject)?.reason ?? 'was picked by hand, and is not a suspected leak';
}

/** For `run` in a refusal. */
export function commandFor(verb: string, subjects: ObservedProcess[]): string[] {
  return ['honk', 'watchdog', 'pty', verb, ...subjects.flatMap(({ pid }) => ['--pid', String(pid)])];
}
