import * as z from 'zod';
import { nextStepSchema } from '../cli/envelope.ts';

const lineSchema = z.object({
  topic: z.string().describe('Terminals, Leftovers, Hung apps or Tasks'),
  health: z.enum(['ok', 'attention', 'critical', 'unknown']).describe('unknown when Honk cannot tell'),
  summary: z.string(),
  count: z.int().describe('How many leaks, leftovers, hung apps or waiting tasks'),
  next: nextStepSchema.optional(),
});
/** One feature's part of `honk status`. */
export type StatusLine = z.infer<typeof lineSchema>;
export type FeatureStatus = Omit<StatusLine, 'topic'>;

export const statusSchema = z.object({ lines: z.array(lineSchema), warnings: z.array(z.string()) });
