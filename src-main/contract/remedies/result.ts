import * as z from 'zod';
import { processRefSchema } from '../processes/process.ts';
import { endedSessionSchema } from '../terminals/usage.ts';
import { releaseRouteSchema } from './details.ts';
import { planSchema, skippedSchema, totalsSchema, verbSchema, type Plan } from './plan.ts';
import {
  appTargetSchema,
  memberSchema,
  processTargetSchema,
  releaseTargetSchema,
  signalTargetSchema,
  taskTargetSchema,
  tmuxTargetSchema,
  treeTargetSchema,
  type ReleaseTarget,
  type TmuxTarget,
  type TreeTarget,
} from './target.ts';

const outcomeSchema = z.object({
  success: z.boolean().describe('For clean, that the process is gone; false throughout a plan'),
  outcome: z.string().describe('For clean: planned, ended, survived or denied'),
  summary: z.string().describe('What became of it, in words that follow its name'),

  freed_ptys: z.int().optional().describe('Of the PTYs that it held, by a scan afterwards'),
});

const carryingOnSchema = processRefSchema.extend({ name: z.string(), ports: z.array(z.int()) });
export type CarryingOn = z.infer<typeof carryingOnSchema>;

const signalOutcomeSchema = outcomeSchema.extend({
  carry_on: z
    .array(carryingOnSchema)
    .optional()
    .describe('Its descendants that still run, now that it has ended'),
});

const releaseOutcomeSchema = outcomeSchema.extend({
  paused_ms: z.number().optional().describe('How long a release held the process up'),
  given_up: z.int().optional().describe('The PTYs that a release took from it'),
});

const closeOutcomeSchema = outcomeSchema.extend({
  saved_in: z.string().optional().describe('The folder with the screen and scrollback of each closed pane'),
});

/** Measured afterwards. Only the ending of a tree has them. */
export const gainsSchema = z.object({
  freed_ports: z.array(z.int()).describe('Of those that it held, the ones on which nothing listens now'),
  freed_bytes: z.int().describe('The memory of the processes that have gone'),
});
export type Gains = z.infer<typeof gainsSchema>;

const successorSchema = processRefSchema.extend({ name: z.string() });
export type Successor = z.infer<typeof successorSchema>;

const treeOutcomeSchema = outcomeSchema.extend({
  survivors: z.array(memberSchema).optional(),
  successors: z
    .array(successorSchema)
    .optional()
    .describe('Leftovers of its agent and folder that started meanwhile'),
  ...gainsSchema.partial().shape,
});

/** What became of one target. Where it has a field of the target, what was done replaces what was planned. */
export type Outcome = z.infer<typeof outcomeSchema>;
export type ReleaseOutcome = z.infer<typeof releaseOutcomeSchema> & Pick<ReleaseTarget, 'left'>;
export type CloseOutcome = z.infer<typeof closeOutcomeSchema> & Pick<TmuxTarget, 'left' | 'sessions'>;
export type TreeOutcome = z.infer<typeof treeOutcomeSchema> & Pick<TreeTarget, 'members'>;

const treeAttemptSchema = treeTargetSchema.extend(treeOutcomeSchema.shape);
const signalAttemptSchema = signalTargetSchema.extend(signalOutcomeSchema.shape);
export const releaseAttemptSchema = releaseTargetSchema.extend(releaseOutcomeSchema.shape);
const closeAttemptSchema = tmuxTargetSchema.extend(closeOutcomeSchema.shape);
const restartAttemptSchema = z.union([
  appTargetSchema.extend(outcomeSchema.shape),
  taskTargetSchema.extend(outcomeSchema.shape),
]);
const attemptSchema = z.union([
  treeAttemptSchema,
  signalAttemptSchema,
  releaseAttemptSchema,
  closeAttemptSchema,
  restartAttemptSchema,
  processTargetSchema.extend(outcomeSchema.shape),
]);
/** A target with its outcome. */
export type Attempt = z.infer<typeof attemptSchema>;
export type TreeAttempt = z.infer<typeof treeAttemptSchema>;
export type SignalAttempt = z.infer<typeof signalAttemptSchema>;
export type ReleaseAttempt = z.infer<typeof releaseAttemptSchema>;

/** A person who cancels a password prompt has met no error. */
export function hasFailed({ success, outcome }: Outcome): boolean {
  return !success && outcome !== 'cancelled';
}

const figuresSchema = z.object({
  before: totalsSchema,
  after: totalsSchema,
  freed_ptys: z.int().describe('Measured by a scan afterwards; 0 in a plan'),
});

export const resultSchema = figuresSchema.partial({ before: true, after: true }).extend({
  verb: verbSchema,
  skipped: z.array(skippedSchema),
  attempts: z.array(attemptSchema),
  ...gainsSchema.partial().shape,
  /** Nothing was done, since it would now cost more than the person was shown. They are to be asked this. */
  revised: planSchema.optional(),
});
/** What a remedy did. */
export type Result = z.infer<typeof resultSchema>;

/** What was measured of all the targets together. */
export type Figures = Pick<Result, 'before' | 'after' | 'freed_ptys' | keyof Gains>;

export function unchangedFigures({ totals }: Plan): Figures {
  return { before: totals, after: totals, freed_ptys: 0 };
}

export function resultOfNothing(plan: Plan): Result {
  return { verb: plan.verb, attempts: [], skipped: plan.skipped, ...unchangedFigures(plan) };
}

const factsSchema = figuresSchema.extend({
  skipped: z.array(skippedSchema.omit({ kind: true })),
  frees: z.int().describe('The most PTYs that the plan could free'),
});
const ends = z.array(endedSessionSchema).describe('The live sessions that go with the planned processes');

export const cleanFactsSchema = factsSchema.extend({
  killed: z.array(signalAttemptSchema),
  would_kill: z.array(signalAttemptSchema).optional().describe('Only with --plan: the same as killed'),
  ends,
});

export const releaseFactsSchema = factsSchema.extend({
  released: z.array(releaseAttemptSchema.extend({ route: releaseRouteSchema })),
});

export const restartFactsSchema = factsSchema.extend({ restarted: z.array(restartAttemptSchema), ends });

export const closeFactsSchema = factsSchema.extend({
  closed: z.array(z.string()).describe('The names of the sessions; in a plan, of those that would be closed'),
  servers: z.array(closeAttemptSchema),
  ends,
});

export const endedTreesFactsSchema = gainsSchema.extend({
  ended: z.array(treeAttemptSchema.extend({ pids: z.array(z.int()) })).describe('In a plan, what would be'),
  skipped: z.array(skippedSchema.omit({ kind: true })),
});
