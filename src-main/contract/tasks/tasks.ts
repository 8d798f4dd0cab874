import * as z from 'zod';
import { nameFiles } from './changes.ts';

/** For how long a removal can be undone. */
export const KEEP_DAYS = 30;

export const removedSchema = z.object({
  id: z.int(),
  slug: z.string(),
  title: z.string(),
  /** The checkout that held its file. */
  project_root: z.string(),
  removed_at: z.iso.datetime(),
  /** The first few of the ignored or uncommitted files and folders that are kept. */
  files: z.array(z.string()),
  file_count: z.int(),
  /** The first few of the ignored folders and copies that were deleted, since they can be had again. */
  dropped: z.array(z.string()),
});
export type RemovedTask = z.infer<typeof removedSchema>;

/** Empty when no file is kept. */
export function nameKeptFiles({ files, file_count: count }: RemovedTask): string {
  return nameFiles(files, count);
}

export const TASK_STATUSES = [
  'draft',
  'running',
  'idle',
  'completed',
  'failed',
  'stopped',
  'reviewed',
  'merged',
] as const;
export const statusSchema = z.enum(TASK_STATUSES);
export type TaskStatus = z.infer<typeof statusSchema>;

export const attentionSchema = z.enum(['needs_you', 'done']).nullable();
export type Attention = z.infer<typeof attentionSchema>;

export const briefSchema = z.object({
  id: z.int(),
  slug: z.string(),
  title: z.string(),
  status: statusSchema,
});
export type TaskBrief = z.infer<typeof briefSchema>;

export const summarySchema = briefSchema.extend({
  attention: attentionSchema,
  /** Of its latest run, when the agent ended by itself. A signal counts as it does in a shell: 128 and its number. */
  exit_code: z.int().nullable(),
  agent: z.string(),
  branch: z.string(),
  base_branch: z.string(),
  worktree: z.string(),
  /** The checkout that holds its file. */
  project_root: z.string(),
  /** Its agent outlived a stop: it has no terminal any more, and only force will end it. */
  hung_up: z.boolean(),
  /** It was merged, and its base now lacks some of its work: a later commit, or what was reverted. */
  was_merged: z.boolean(),
  /** The first of its ten ports, which it gets at its first start. */
  port: z.int().nullable(),
  /** It was running when its host went away, and a recovery would resume it. */
  interrupted: z.boolean(),
  /** The client that can type to it, in words that can follow "by". */
  attached_by: z.string().nullable(),
});
export type TaskSummary = z.infer<typeof summarySchema>;

export const taskListSchema = z.object({
  tasks: z.array(summarySchema),
  /** The task files that could not be read, each with its cause. */
  problems: z.array(z.string()),
});
export type TaskList = z.infer<typeof taskListSchema>;

export const projectSchema = taskListSchema.extend({
  root: z.string(),
  agents: z.array(z.string()),
  /** It was moved or deleted, and is listed for the agents that still run. */
  missing: z.boolean(),
  /** Those that can be restored, the latest first. */
  removed: z.array(removedSchema),
});
export type ProjectSummary = z.infer<typeof projectSchema>;

/** What a new task in a repository can choose from. */
export const choicesSchema = z.object({
  root: z.string(),
  branches: z.array(z.string()),
  default_branch: z.string(),
  agents: z.array(z.object({ name: z.string(), installed: z.boolean() })),
  default_agent: z.string().nullable(),
  taken_slugs: z.array(z.string()),
});
export type TaskChoices = z.infer<typeof choicesSchema>;

export const outcomeSchema = briefSchema.extend({
  /** What the person should know although it worked, as sentences. */
  notes: z.array(z.string()),
});
export type TaskOutcome = z.infer<typeof outcomeSchema>;

/** The one value in `task.risks` that is no loss of work. It is fixed by the wire format, and comes back in `accepted`. */
export const RISK_OF_RUNNING = 'it is running';

export function isLive(status: TaskStatus): boolean {
  return status === 'running' || status === 'idle';
}

export function canStart(status: TaskStatus): boolean {
  return ['draft', 'completed', 'failed', 'stopped'].includes(status);
}

export function statusName(status: TaskStatus): string {
  return status.charAt(0).toUpperCase() + status.slice(1);
}

/** `1-fix-login`, which is also in the names of its file, branch and worktree. */
export function nameOf({ id, slug }: { id: number; slug: string }): string {
  return `${id}-${slug}`;
}

/** Something about a task that a person may want to hear of. */
export const noticeSchema = z.object({
  revision: z.int(),
  /** As `1-fix-login`. */
  task: z.string(),
  /** An older host leaves it out. */
  title: z.string().optional(),
  status: statusSchema,
  attention: attentionSchema,
  exit_code: z.int().nullable(),
  project_root: z.string(),
  /** A person has it in view, so it needs no notification on the desktop. */
  is_seen: z.boolean(),
});
export type SessionNotice = z.infer<typeof noticeSchema>;
