import * as z from 'zod';
import { processRefSchema } from '../processes/process.ts';
import { gainsSchema, releaseAttemptSchema } from '../remedies/result.ts';
import { processTargetSchema, signalTargetSchema } from '../remedies/target.ts';

/** A line of the audit trail is a target of any shape. This has the fields that Honk reads back. */
export const auditEntrySchema = processTargetSchema.extend({
  version: z.literal(1),
  time: z.iso.datetime(),
  /** An `intent` is written before anything is done, and its `outcome` afterwards. */
  event: z.enum(['intent', 'outcome']),
  route: z.string(),
  /** Like `summary`, it is missing from the session host's entries and from old ones. */
  remedy: z.string().optional(),
  signal: signalTargetSchema.shape.signal.optional(),
  task: z.string().optional(),
  /** Of a tree. */
  members: z.array(processRefSchema).optional(),
  ...gainsSchema.partial().shape,
  /** By all the targets of one action. They may have shared PTYs, so it is not the sum of theirs. */
  freed_together: z.int().optional(),
  ...releaseAttemptSchema
    .pick({ outcome: true, summary: true, release: true, paused_ms: true, given_up: true, freed_ptys: true })
    .partial().shape,
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;
