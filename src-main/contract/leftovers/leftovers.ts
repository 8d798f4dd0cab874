import * as z from 'zod';
import { commandOutlineSchema, processRefSchema } from '../processes/process.ts';

/** What leftovers and live agents both have. Each figure is the total of all of `pids`. */
const totalsSchema = processRefSchema.extend({
  pids: z.array(z.int()).describe('Every process of it, `pid` first'),
  name: z.string().describe('The program, past any shell that only wraps it'),
  folder: z.string().nullable().describe('Where `pid` works'),
  project: z.string().describe('The git repository of that folder, or else the folder, with ~ for home'),
  task: z.string().nullable().describe('The Honk task that it came from, as ID-SLUG'),
  task_title: z.string().optional().describe('The title of that task. Only a monitor reads it.'),
  ports: z.array(z.int()).describe('The TCP ports that it listens on'),
  memory_bytes: z.int().describe('PSS on Linux, and the footprint on macOS, so that figures add up'),
  cpu_percent: z.number().describe('Of one core: since the monitor’s last scan, or else over its life'),
  age_secs: z.int(),
});

export const leftoverSchema = totalsSchema.extend({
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

export const liveAgentSchema = totalsSchema.extend({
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

const holderSchema = z.object({
  port: z.int().optional().describe('Left out for a PID that was asked about'),
  process: processRefSchema
    .extend({
      name: z.string(),
      command: z.string(),
      command_outline: commandOutlineSchema,
      place: z.string().optional(),
    })
    .nullable()
    .describe('Null when the port is taken by a process that Honk may not read'),
  root: processRefSchema.nullable().describe('Of its leftover, or null when it is in none'),
  reason: z.string().optional().describe('Why it is no leftover, in words that follow "since"'),
});
/** Who has a port or a PID that was asked about. */
export type Holder = z.infer<typeof holderSchema>;

export const showFactsSchema = leftoversSchema.extend({
  holders: z.array(holderSchema).optional().describe('With --port or --pid. A free port has no entry.'),
});
export type ShowFacts = z.infer<typeof showFactsSchema>;

export const memoryPointSchema = z.object({
  time: z.number(),
  /** Both are null where no monitor watched. */
  agents_bytes: z.number().nullable(),
  leftovers_bytes: z.number().nullable(),
});
export type MemoryPoint = z.infer<typeof memoryPointSchema>;
