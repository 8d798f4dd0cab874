import * as z from 'zod';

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
export type TaskStatus = (typeof TASK_STATUSES)[number];

export const AGENT_PRESETS: Record<string, { command: [string, ...string[]] }> = {
  'claude-code': { command: ['claude'] },
  codex: { command: ['codex'] },
  gemini: { command: ['gemini'] },
  copilot: { command: ['copilot'] },
  opencode: { command: ['opencode'] },
  fake: { command: ['sh'] },
};

export function isLive(status: TaskStatus): boolean {
  return status === 'running' || status === 'idle';
}

export function canStart(status: TaskStatus): boolean {
  return ['draft', 'completed', 'failed', 'stopped'].includes(status);
}

export function statusName(status: TaskStatus): string {
  return status.charAt(0).toUpperCase() + status.slice(1);
}

/** The host keeps every cell of a screen in memory, so its rows and columns are bounded. */
export const MAX_DIMENSION = 2000;
// Generous, and yet together they leave most of a task file's 1 MiB to its body.
const MAX_TITLE_LENGTH = 1000;
const MAX_NAME_LENGTH = 255;
const MAX_LABELS = 100;

const projectRoot = z.string().startsWith('/', { error: 'must be an absolute path' });
const dimension = z.int().min(0).max(MAX_DIMENSION);

export const sizeSchema = z.object({ rows: dimension, cols: dimension });
export type Size = z.infer<typeof sizeSchema>;

export const projectParams = z.object({ project_root: projectRoot });

export const taskParams = projectParams.extend({
  task: z
    .object({ id: z.int().nullish(), slug: z.string().nullish() })
    .refine(({ id, slug }) => (id ?? slug ?? null) !== null, { error: 'needs an id or a slug' }),
});
export type TaskParams = z.infer<typeof taskParams>;

export const newTaskParams = projectParams.extend({
  slug: z.string().regex(/^[A-Za-z0-9-]{1,100}$/, { error: 'must be 1 to 100 letters, digits and hyphens' }),
  title: z.string().max(MAX_TITLE_LENGTH),
  base_branch: z.string().min(1).max(MAX_NAME_LENGTH),
  agent: z.string(),
  labels: z.array(z.string().max(MAX_NAME_LENGTH)).max(MAX_LABELS).default([]),
  body: z.string().nullish(),
});
export type NewTaskParams = z.input<typeof newTaskParams>;

export const startParams = taskParams.extend({ env: z.record(z.string(), z.string()).nullish() });
export const forcibleParams = taskParams.extend({ force: z.boolean().nullish() });
export const attachParams = forcibleParams.extend(sizeSchema.shape);
export type AttachParams = z.infer<typeof attachParams>;

export interface TaskSummary {
  id: number;
  slug: string;
  title: string;
  status: TaskStatus;
}

export interface TaskList {
  tasks: TaskSummary[];
  /** The task files that could not be read, each with its cause. */
  problems: string[];
}

export interface ProjectSummary extends TaskList {
  root: string;
  agents: string[];
}

/** A detached agent went quiet or exited. */
export interface SessionNotice {
  revision: number;
  task: string;
  status: TaskStatus;
}

/** Why an attachment is over, other than that its client left. */
export type Parting =
  | { reason: 'exited'; status: TaskStatus }
  | { reason: 'taken_over' | 'stalled' | 'flooded' | 'host_lost' };

export function describeParting(parting: Parting): string {
  if (parting.reason === 'exited') return `session ended (${statusName(parting.status)})`;
  return {
    taken_over: 'detached: another client took over',
    stalled: 'detached: this terminal stopped reading',
    flooded: 'detached: the agent is not reading its input',
    host_lost: 'the session host went away; start the task again',
  }[parting.reason];
}
