import * as z from 'zod';
import { endedSessionSchema } from '../leaks/usage.ts';
import { mannerSchema, planSchema, skippedSchema, targetSchema, totalsSchema } from './plan.ts';

const outcomeSchema = z.object({
  success: z.boolean().describe('For clean, that the process is gone; false throughout a plan'),
  outcome: z.string().describe('For clean: planned, ended, survived or denied'),
  summary: z.string().describe('What became of it, in words that follow its name'),
});
/** What became of one target. */
export type Outcome = z.infer<typeof outcomeSchema>;

const attemptSchema = targetSchema.extend(outcomeSchema.shape);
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

export const cleanFactsSchema = measuresSchema.extend({
  killed: z.array(attemptSchema),
  frees: z.int().describe('PTYs that the plan expected to release'),
  ends: z.array(endedSessionSchema).describe('The live sessions that go with the planned processes'),
});
export type CleanFacts = z.infer<typeof cleanFactsSchema>;
