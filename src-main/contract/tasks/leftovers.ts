import * as z from 'zod';
import { commandOutlineSchema, processRefSchema, type ProcessRef } from '../processes/process.ts';
import type { Result } from '../remedies/result.ts';
import type { TaskUsage } from './details.ts';

export const taskLeftoverSchema = processRefSchema.extend({
  name: z.string(),
  command: z.string(),
  command_outline: commandOutlineSchema,
  ports: z.array(z.int()),
  /**
   * `in_use` belongs to the task's agent, which still runs. `agent` is another agent, which the task started.
   * `visit` is a person's own command, under `exec` or in the task's shell.
   */
  state: z.enum(['never', 'kept', 'clean', 'manual', 'in_use', 'agent', 'visit']),
  /** Why ending the task's leftovers would leave this one, in words that follow "since". Null when it would end. */
  obstacle: z.string().nullable(),
});
/** A tree of processes that a task's agent started. */
export type TaskLeftover = z.infer<typeof taskLeftoverSchema>;

/** What tasks need of the feature that knows leftovers. */
export interface LeftoverService {
  /** Writes down what runs under each agent now. */
  witness(): Promise<void>;
  /** Of the task that has had these worktrees. A tree that the caller runs in does not count. */
  find(worktrees: string[], callerPid: number): Promise<TaskLeftover[]>;
  /** What each task runs, by its worktree. */
  usage(): Promise<Record<string, TaskUsage>>;
  end(targets: ProcessRef[], mode: 'clean' | 'all' | 'force'): Promise<Result>;
}
