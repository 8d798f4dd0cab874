import * as z from 'zod';
import { sessionSchema } from '../leaks/usage.ts';
import { processRefSchema } from '../processes/process-ref.ts';

export const targetSchema = processRefSchema.extend({
  name: z.string(),
  command: z.string(),
  pty_count: z.int(),
  reason: z.string(),
  signal: z.enum(['SIGTERM', 'SIGHUP', 'SIGKILL', 'SIGCONT']),
});
export type Target = z.infer<typeof targetSchema>;

const skippedSchema = z.object({
  pid: z.int(),
  command: z.string(),
  reason: z.string(),
  run: z.array(z.string()).optional().describe('The command that ends it anyway, if there is one'),
});
export type Skipped = z.infer<typeof skippedSchema>;

/** What ending some processes would do. */
export interface Plan {
  targets: Target[];
  skipped: Skipped[];
  frees: number;
  ends: z.infer<typeof sessionSchema>[];
}

const attemptSchema = targetSchema.extend({
  success: z.boolean().describe('The process is gone; false throughout a plan'),
  outcome: z.enum(['planned', 'ended', 'survived', 'denied']),
});
export type Attempt = z.infer<typeof attemptSchema>;

const totalsSchema = z.object({ total_ptys: z.int(), process_count: z.int() });
export type Totals = z.infer<typeof totalsSchema>;

const endingSchema = z.object({
  before: totalsSchema,
  after: totalsSchema,
  killed: z.array(attemptSchema),
  skipped: z.array(skippedSchema),
  freed_ptys: z.int().describe('Measured by a scan afterwards; 0 in a plan'),
});
/** What ending some processes did. */
export type Ending = z.infer<typeof endingSchema>;

export const cleanFactsSchema = endingSchema.extend({
  frees: z.int().describe('PTYs that the plan expected to release'),
  ends: z.array(sessionSchema).describe('The live sessions that go with the planned processes'),
});
export type CleanFacts = z.infer<typeof cleanFactsSchema>;

export const endIntentSchema = z.strictObject({
  /** `clean` may end only `clean` findings; the others may end anything that is not protected. */
  mode: z.enum(['clean', 'named', 'force']),
  targets: z.array(processRefSchema).min(1).max(10_000),
  /** Refuse if a target has started responding again. */
  whileHung: z.boolean().optional(),
});
/** A person's wish to end the processes that they were shown. */
export type EndIntent = z.infer<typeof endIntentSchema>;
export type EndMode = EndIntent['mode'];
