import * as z from 'zod';

export const taskLeftoverSchema = z.object({
  pid: z.int(),
  name: z.string(),
  command: z.string(),
  ports: z.array(z.int()),
  /** Why ending the task's leftovers would leave this one, in words that follow "since". Null when it would end. */
  obstacle: z.string().nullable(),
});
/** A tree of processes that a task's agent started. */
export type TaskLeftover = z.infer<typeof taskLeftoverSchema>;
