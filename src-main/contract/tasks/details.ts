import * as z from 'zod';
import { summarySchema } from './tasks.ts';

/** What it takes git or a scan to learn about a task, so that a plain list goes without it. */
export const detailsSchema = z.object({
  /** Commits that its base has not been given. */
  ahead: z.int(),
  /** Commits of its base that it lacks. */
  behind: z.int(),
  /** Files whose changes no commit holds yet. */
  uncommitted: z.int(),
  /** The files that conflict now, or would in a merge. Its uncommitted work counts too. */
  conflicts: z.array(z.string()),
  /** What has stopped half-way in its worktree, to be committed or aborted. */
  unfinished: z.enum(['merge', 'rebase']).nullable(),
  /** Of its agent, and of all that it runs or has left. */
  memory_bytes: z.number(),
  /** The TCP ports on which those listen, but for the agent's own. */
  ports: z.array(z.int()),
  /** Trees of processes that have outlived its agent. */
  leftovers: z.int(),
});
export type TaskDetails = z.infer<typeof detailsSchema>;

export const detailedTaskSchema = summarySchema.extend(detailsSchema.shape);
export type DetailedTask = z.infer<typeof detailedTaskSchema>;

export const usageSchema = detailsSchema.pick({ memory_bytes: true, ports: true, leftovers: true });
export type TaskUsage = z.infer<typeof usageSchema>;
export const NO_USAGE: TaskUsage = { memory_bytes: 0, ports: [], leftovers: 0 };
