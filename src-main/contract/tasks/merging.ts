import * as z from 'zod';
import { leftoversChoice, messageSchema, taskParams } from './requests.ts';

/** In the order in which a merge takes them. */
export const MERGE_STEPS = ['stop', 'leftovers', 'commit', 'check', 'merge'] as const;
export type MergeStep = (typeof MERGE_STEPS)[number];

export const mergeChoices = taskParams.extend({
  ...leftoversChoice,
  /** First stop its agent, if that runs. */
  stop: z.boolean().nullish(),
  /** First commit what is uncommitted. */
  commit: z.boolean().nullish(),
  squash: z.boolean().nullish(),
});
export type MergeChoices = z.infer<typeof mergeChoices>;

export const mergeParams = mergeChoices.extend({
  /** For the squash. Otherwise for the commit of its uncommitted work or, with none, for the merge commit. */
  message: messageSchema.nullish(),
  /** The `tip` that a person was shown. With it, no other work is merged. */
  tip: z.string().nullish(),
  /** Any text that no other merge has, by which to ask how far this one is. */
  progress_id: z.string().nullish(),
});
export type MergeParams = z.infer<typeof mergeParams>;

/** What a merge with some choices would do. Nothing has been stopped or changed to find it out. */
export const mergePreviewSchema = z.object({
  steps: z.array(z.enum(MERGE_STEPS)),
  /** It would be refused for these. Each sentence has the way out, and `kind` is as in a refusal's facts. */
  obstacles: z.array(z.object({ kind: z.string(), sentence: z.string() })),
  /** It stands for all the work, uncommitted too. Null when an obstacle hides that. */
  tip: z.string().nullable(),
  /** What the base would get. There are no commits when it has had all the work. */
  commits: z.int(),
  files: z.int(),
  uncommitted: z.array(z.string()),
  /** The message that is used unless another is given. Null when no commit would be made. */
  message: z.string().nullable(),
  /** The command of `[worktree] check`. */
  check: z.string().nullable(),
});
export type MergePreview = z.infer<typeof mergePreviewSchema>;

export const stepProgressSchema = z.object({
  step: z.enum(MERGE_STEPS),
  state: z.enum(['waiting', 'running', 'done', 'failed']),
  /** The end of what it has printed, as plain text. */
  output: z.string(),
  /** How many characters came before that. */
  omitted: z.int(),
});
export type StepProgress = z.infer<typeof stepProgressSchema>;
