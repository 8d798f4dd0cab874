import * as z from 'zod';
import { endedSessionSchema } from '../terminals/usage.ts';
import { releaseRouteSchema } from './details.ts';
import { mannerSchema, planSchema, skippedSchema, targetSchema, totalsSchema } from './plan.ts';

const outcomeSchema = z.object({
  success: z.boolean().describe('For clean, that the process is gone; false throughout a plan'),
  outcome: z.string().describe('For clean: planned, ended, survived or denied'),
  summary: z.string().describe('What became of it, in words that follow its name'),
  paused_ms: z.number().optional().describe('How long a release held the process up'),
  given_up: z.int().optional().describe('The PTYs that a release took from it'),
  freed_ptys: z.int().optional().describe('Of the PTYs that it held, by a scan afterwards'),
  saved_in: z.string().optional().describe('The folder with the screen and scrollback of each closed pane'),
  // What was done takes the place of what was planned.
  ...targetSchema.pick({ left: true, sessions: true }).shape,
});
/** What became of one target. */
export type Outcome = z.infer<typeof outcomeSchema>;

export const attemptSchema = targetSchema.extend(outcomeSchema.shape);
export type Attempt = z.infer<typeof attemptSchema>;

const measuresSchema = z.object({
  before: totalsSchema,
  after: totalsSchema,
  skipped: z.array(skippedSchema),
  freed_ptys: z.int().describe('Measured by a scan afterwards; 0 in a plan'),
});

export const resultSchema = measuresSchema.extend({
  manner: mannerSchema,
  attempts: z.array(attemptSchema),
  /** Nothing was done, since it would now cost more than the person was shown. They are to be asked this. */
  revised: planSchema.optional(),
});
/** What a remedy did. */
export type Result = z.infer<typeof resultSchema>;

const factsSchema = measuresSchema.extend({
  frees: z.int().describe('The most PTYs that the plan could free'),
});
const ends = z.array(endedSessionSchema).describe('The live sessions that go with the planned processes');

export const cleanFactsSchema = factsSchema.extend({ killed: z.array(attemptSchema), ends });
export type CleanFacts = z.infer<typeof cleanFactsSchema>;

export const releaseFactsSchema = factsSchema.extend({
  released: z.array(attemptSchema.extend({ route: releaseRouteSchema })),
});
export type ReleaseFacts = z.infer<typeof releaseFactsSchema>;

export const restartFactsSchema = factsSchema.extend({ restarted: z.array(attemptSchema), ends });
export type RestartFacts = z.infer<typeof restartFactsSchema>;

export const closeFactsSchema = factsSchema.extend({
  closed: z.array(z.string()).describe('The names of the sessions; in a plan, of those that would be closed'),
  servers: z.array(attemptSchema),
  ends,
});
export type CloseFacts = z.infer<typeof closeFactsSchema>;
