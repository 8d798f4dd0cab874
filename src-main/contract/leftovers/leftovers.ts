import * as z from 'zod';
import { commandOutlineSchema, processRefSchema } from '../processes/process.ts';

/** What leftovers and live agents both have. Each figure is the total of all of `pids`. */
const holderSchema = processRefSchema.extend({
  pids: z.array(z.int()).describe('Every process of it, `pid` first'),
  name: z.string().describe('The program, past any shell that only wraps it'),
  folder: z.string().nullable().describe('Where `pid` works'),
  project: z.string().describe('The git repository of that folder, or else the folder, with ~ for home'),
  task: z.string().nullable().describe('The Honk task that it came from, as ID-SLUG'),
  ports: z.array(z.int()).describe('The TCP ports that it listens on'),
  memory_bytes: z.int().describe('PSS on Linux, and the footprint on macOS, so that figures add up'),
  cpu_percent: z.number().describe('Of one core: since the monitor’s last scan, or else over its life'),
  age_secs: z.int(),
});

export const leftoverSchema = holderSchema.extend({
  kind: z.enum(['tool_server', 'job', 'agent']),
  action: z.enum(['never', 'kept', 'clean', 'manual']),
  reason: z.string().describe('Why it has that action, in words that follow "since"'),
  agent: z.string().describe('The name of the agent that left it'),
  command: z.string(),
  command_outline: commandOutlineSchema,
  kept_by: z
    .enum(['pid', 'setting'])
    .optional()
    .describe('`keep --undo` undoes the first. The second is an entry of leftovers.keep.'),
});
/** A tree of processes that an agent left running. */
export type Leftover = z.infer<typeof leftoverSchema>;

export const liveAgentSchema = holderSchema.extend({
  duplicates: z
    .array(z.object({ command: z.string(), command_outline: commandOutlineSchema, count: z.int() }))
    .describe('Commands of which it runs more copies than pty.threshold'),
});
export type LiveAgent = z.infer<typeof liveAgentSchema>;

export const leftoversSchema = z.object({
  leftovers: z.array(leftoverSchema).describe('Those with a port first, and then the largest'),
  agents: z.array(liveAgentSchema).describe('The largest first'),
  total_memory_bytes: z.int().describe('Of the machine'),
  warnings: z.array(z.string()),
});
/** What agents run now, and what they have left. */
export type Leftovers = z.infer<typeof leftoversSchema>;

export const memoryPointSchema = z.object({
  time: z.number(),
  /** Both are null where no monitor watched. */
  agents_bytes: z.number().nullable(),
  leftovers_bytes: z.number().nullable(),
});
export type MemoryPoint = z.infer<typeof memoryPointSchema>;
