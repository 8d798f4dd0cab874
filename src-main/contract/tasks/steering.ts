import * as z from 'zod';
import { DAY_SECS } from '../units.ts';
import { taskParams } from './requests.ts';
import { attentionSchema, briefSchema, outcomeSchema } from './tasks.ts';

/** Node's timers count in 32 bits, which is a little over this. */
const MAX_WAIT_DAYS = 24;
export const MAX_WAIT_SECS = MAX_WAIT_DAYS * DAY_SECS;

const timeout = z.number().min(0).max(MAX_WAIT_SECS).nullish();

export const sendParams = taskParams.extend({
  text: z.string(),
  /** Press Enter although the agent is asking something, or has not shown the text. */
  force: z.boolean().nullish(),
  /** Resume a task that is not running first. */
  start: z.boolean().nullish(),
  /** Answer only when the turn that this prompt begins has ended, or needs a person. */
  wait: z.boolean().nullish(),
  timeout_secs: timeout,
});

export const sentSchema = outcomeSchema.extend({ attention: attentionSchema });
export type Sent = z.infer<typeof sentSchema>;

const inProject = { project_root: z.string() };

export const recoverySchema = z.object({
  resumed: z.array(outcomeSchema.extend(inProject)),
  failed: z.array(briefSchema.extend({ ...inProject, reason: z.string() })),
});
export type Recovery = z.infer<typeof recoverySchema>;
