import * as z from 'zod';
import { KIB } from '../units.ts';
import type { TaskSummary } from './tasks.ts';
import { sizeSchema } from './terminal.ts';

/** It is part of a file's name, which has room for 255 bytes. */
export const MAX_SLUG_LENGTH = 100;
/** A prompt is one argument, and Linux allows none over 128 KiB. */
export const MAX_PROMPT_KIB = 120;
export const PROMPT_TOO_LONG = `the prompt is longer than ${MAX_PROMPT_KIB} KiB. Put it in a file, and name that file in a short prompt`;
// Generous, and yet together they leave most of a task file's 1 MiB to its body.
export const MAX_TITLE_LENGTH = 1000;
const MAX_NAME_LENGTH = 255;
const MAX_LABELS = 100;
const MAX_AGENT_ARGUMENTS = 100;
/** Room for the subjects of a thousand commits. */
const MAX_MESSAGE_LENGTH = 100_000;

const SLUG = new RegExp(`^[A-Za-z0-9-]{1,${MAX_SLUG_LENGTH}}$`);

export const projectParams = z.object({
  project_root: z.string().startsWith('/', { error: 'must be an absolute path' }),
});

const refSchema = z
  .object({ id: z.int().nullish(), slug: z.string().nullish() })
  .refine(({ id, slug }) => (id ?? slug ?? null) !== null, { error: 'needs an id or a slug' });
export type TaskRef = z.infer<typeof refSchema>;

export const taskParams = projectParams.extend({ task: refSchema });
/** How a request says which task it means. */
export type TaskAddress = z.infer<typeof taskParams>;

export const newTaskParams = projectParams.extend({
  slug: z.string().regex(SLUG, { error: `must be 1 to ${MAX_SLUG_LENGTH} letters, digits and hyphens` }),
  title: z.string().max(MAX_TITLE_LENGTH, { error: `must be at most ${MAX_TITLE_LENGTH} characters` }),
  base_branch: z.string().min(1).max(MAX_NAME_LENGTH),
  agent: z.string(),
  labels: z.array(z.string().max(MAX_NAME_LENGTH)).max(MAX_LABELS).default([]),
  body: z.string().nullish(),
  /** The agent's own flags, for every start. */
  agent_args: z.array(z.string()).max(MAX_AGENT_ARGUMENTS).nullish(),
});
export type NewTaskParams = z.output<typeof newTaskParams>;

/** What is left out stays as it is. */
export const updateParams = taskParams.extend(
  newTaskParams.pick({ title: true, base_branch: true, agent: true, body: true, agent_args: true }).partial()
    .shape,
);
export type UpdateParams = z.infer<typeof updateParams>;

/** Of a commit. */
export const messageSchema = z
  .string()
  .max(MAX_MESSAGE_LENGTH, { error: `must be at most ${MAX_MESSAGE_LENGTH} characters` })
  .regex(/\S/, { error: 'must not be empty' });

export const forcibleParams = taskParams.extend({ force: z.boolean().nullish() });

/** With it, a stop, a merge or a removal ends what the task has left running. */
export const leftoversChoice = { leftovers: z.boolean().nullish() };

export const attachParams = forcibleParams.extend({
  ...sizeSchema.shape,
  /** Who is attaching, in words that can follow "by". */
  client: z.string().max(MAX_NAME_LENGTH).nullish(),
  ssh_auth_sock: z.string().nullish(),
  /** The worktree of the task that the client itself runs in. */
  inside: z.string().nullish(),
  /** Only to look, beside the one client that can type and resize. */
  watch: z.boolean().nullish(),
  /** With `watch`: its lines as plain text, in place of the terminal's bytes. */
  as_text: z.boolean().nullish(),
  /** To the shell that `task.shell` opened, in place of the agent. */
  shell: z.boolean().nullish(),
});
export type AttachParams = z.infer<typeof attachParams>;

export function addressOf(task: Pick<TaskSummary, 'project_root' | 'id' | 'slug'>): TaskAddress {
  return { project_root: task.project_root, task: { id: task.id, slug: task.slug } };
}

/** Why this cannot be given to an agent, or null. */
export function promptProblem(prompt: string): string | null {
  if (prompt.includes('\0')) return 'the prompt holds a NUL character, so it is not text';
  if (new TextEncoder().encode(prompt).length <= MAX_PROMPT_KIB * KIB) return null;
  return PROMPT_TOO_LONG;
}
