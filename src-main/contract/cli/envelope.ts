import * as z from 'zod';
import { indexEntrySchema } from './help.ts';

export const nextStepSchema = z.object({ run: z.array(z.string()), summary: z.string() });
export type NextStep = z.infer<typeof nextStepSchema>;

export const envelopeSchema = z.object({
  version: z.literal('1.0'),
  command: z.array(z.string()),
  status: z.enum(['ok', 'error']),
  changed: z.boolean(),
  code: z.string().describe('The command and its outcome, such as watchdog.pty.show.ok'),
  summary: z.string(),
  run_id: z.uuid(),
  duration_ms: z.int().nonnegative(),
  facts: z.record(z.string(), z.unknown()),
  links: z.array(z.object({ rel: z.string(), href: z.string() })),
  next: z.array(nextStepSchema),
  commands: z.array(indexEntrySchema).optional().describe('Only from honk introspect'),
});
export type Envelope = z.infer<typeof envelopeSchema>;
