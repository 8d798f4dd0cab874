import * as z from 'zod';
import { GOALS, MAX_WAIT_SECS } from './goals.ts';
import { taskParams } from './requests.ts';
import { attentionSchema, briefSchema, outcomeSchema, summarySchema } from './tasks.ts';

/** Each is looked up in its repository, which holds up the host for a moment. */
const MAX_AWAITED_TASKS = 1000;

const timeout = z.number().min(0).max(MAX_WAIT_SECS).nullish();

export const sendParams = taskParams.extend({
  text: z.string(),
  /** Press Enter although the agent is asking something, or has not shown the text. */
  force: z.boolean().nullish(),
  /** It quotes file names, code or output, so a plain shell must run none of it. */
  has_quotes: z.boolean().nullish(),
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

const goalSchema = z.enum(GOALS);

export const waitParams = z.object({
  tasks: z.array(taskParams).min(1).max(MAX_AWAITED_TASKS),
  /** Any one of these will do for a task. By default, all three. */
  until: z.array(goalSchema).min(1).nullish(),
  /** One task that reaches it is enough. */
  any: z.boolean().nullish(),
  timeout_secs: timeout,
});
export type WaitParams = z.infer<typeof waitParams>;

export const waitedSchema = z.object({
  /** `missed` when an agent has gone without reaching it. */
  outcome: z.enum(['reached', 'missed', 'timed_out']),
  tasks: z.array(
    summarySchema
      .pick({ project_root: true, attention: true, exit_code: true })
      .extend({ ...briefSchema.shape, reached: goalSchema.nullable() }),
  ),
});
export type Waited = z.infer<typeof waitedSchema>;
