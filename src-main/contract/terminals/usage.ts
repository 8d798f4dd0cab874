import * as z from 'zod';
import {
  commandOutlineSchema,
  poolSchema,
  processRefSchema,
  programKindSchema,
} from '../processes/process.ts';
import { releaseSchema, resumeSchema } from '../remedies/details.ts';

// A field with a default may be missing from a stored cache.

const count = z.int().nonnegative();

export const stateCountsSchema = z.object({ active: count, idle: count, orphaned: count, leaked: count });
export type StateCounts = z.infer<typeof stateCountsSchema>;
export type PtyState = keyof StateCounts;

const actionSchema = z.enum(['clean', 'manual', 'never']);
export type Action = z.infer<typeof actionSchema>;

export const endedSessionSchema = z.object({
  pid: z.int(),
  start_id: z.string().default(''),
  name: z.string(),
  command: z.string(),
  command_outline: commandOutlineSchema,
  pty: z.string(),
  fate: z.string().default('').describe('What would happen, in words that follow its name'),
});
/** A live process that would be hung up, or a target that is itself someone’s chat or shell. */
export type EndedSession = z.infer<typeof endedSessionSchema>;

const scorePartsSchema = z.object({
  ptys: z.number(),
  age: z.number(),
  agent: z.number(),
  parentless: z.number(),
  cpu: z.number(),
  memory: z.number(),
});
export type ScoreParts = z.infer<typeof scorePartsSchema>;

export const processSchema = processRefSchema.extend({
  name: z.string(),
  program: programKindSchema,
  command: z.string(),
  command_outline: commandOutlineSchema,
  pty_count: count.describe('Distinct PTYs that it owns or uses'),
  ptys: z.array(z.string()),
  tasks: z.array(z.string()).describe('The agent sessions on those PTYs, by task name'),
  place: z.string().default('').describe('Its folder, and its terminal, tmux pane or task, in words'),
  part_of: z
    .int()
    .nullable()
    .default(null)
    .describe('For an agent’s worker or helper, the PID of its launcher'),
  owned_count: count,
  leaked_count: count.describe('Leaked PTYs that it owns, without those that Honk had to leave'),
  kept_count: count.default(0).describe('Of the leaked ones in `states`, those that a release had to leave'),
  idle_count: count.describe('Idle PTYs that it owns'),
  states: stateCountsSchema.describe('The PTYs that it owns or uses, by state'),
  uid: z.int(),
  folder: z.string().nullable(),
  parents: z.array(z.object({ pid: z.int(), name: z.string() })).describe('Nearest first'),
  started_at: z.iso.datetime(),
  cpu_percent: z.number(),
  memory_mb: z.number(),
  score: z.number(),
  score_parts: scorePartsSchema,
  action: actionSchema,
  action_reason: z.string().describe('Why it has this action'),
  is_suspended: z
    .boolean()
    .default(false)
    .describe('Its action is `never` only until the settings are fixed'),
});
export type ProcessReport = z.infer<typeof processSchema>;

export const offerSchema = z.object({
  kind: z.string(),
  frees: count,
  available: z.boolean(),
  reason: z.string().nullable().describe('Why it is not available'),
  run: z.array(z.string()).optional().describe('A command that would make up for that'),
  targets: z
    .array(processRefSchema)
    .optional()
    .describe('The processes to name, where those are not just the finding’s own'),
  ...releaseSchema
    .pick({ route: true, only_inherited: true, why_no_debugger: true, asks_for_password: true })
    .partial().shape,
});
/** What one remedy would do for a finding. */
export type Offer = z.infer<typeof offerSchema>;

const findingSchema = processSchema.extend({
  kind: z.enum(['leak', 'idle_shells', 'stale', 'orphan']),
  reason: z.string(),
  advice: z.string(),
  frees: count.describe('PTYs that ending it, or its group, would release'),
  ends: z.array(endedSessionSchema).describe('The live sessions that would go with it'),
  group: z.string().describe('Findings with the same value are shown and ended together'),
  remedies: z.array(offerSchema).default([]).describe('Gentlest first'),
  resume: resumeSchema.optional(),
});
export type FindingReport = z.infer<typeof findingSchema>;
export type FindingKind = FindingReport['kind'];

const poolLevelSchema = z.enum(['ok', 'warning', 'critical', 'full']);
export type PoolLevel = z.infer<typeof poolLevelSchema>;

const programTotalSchema = z.object({
  name: z.string(),
  program: programKindSchema,
  process_count: count,
  pty_count: count.describe('PTYs that its processes own'),
  leaked_count: count,
  usual_peak: count
    .optional()
    .describe('What it usually owns at most; only a monitor knows, after three days'),
});
export type ProgramTotal = z.infer<typeof programTotalSchema>;

const namedProcessSchema = z.object({ pid: z.int(), name: z.string() });

export const usageSchema = z.object({
  total_ptys: count,
  process_count: count,
  pool: poolSchema.describe('The limit nearest to being hit'),
  pool_limit: z.enum(['system', 'mount']).default('system').describe('Whose limit that is'),
  pool_withheld: count.default(0).describe('The pool is full this far below its limit'),
  higher_limit: count.nullable().default(null).describe('What Honk can raise the limit to, if it can'),
  pool_level: poolLevelSchema.default('ok').describe('Against the alert settings'),
  unattributed_ptys: count,
  masterless_ptys: count
    .default(0)
    .describe(
      'Of those, on macOS, the ones whose slave has a holder in sight. The master is closed or hidden.',
    ),
  masterless_holders: z
    .array(namedProcessSchema.extend({ pty_count: count }))
    .default([])
    .describe('Who holds their slaves, most first'),
  unread_processes: z
    .array(namedProcessSchema)
    .default([])
    .describe('Those whose descriptors did not come in time. While there is one, no finding is clean.'),
  unseen_ptys: count.default(0).describe('In use on this machine, and wholly out of Honk’s sight'),
  states: stateCountsSchema,
  kept_ptys: count
    .default(0)
    .describe('Of the leaked ones, those that a release had to leave. They are no leak.'),
  threshold: count,
  programs: z.array(programTotalSchema),
  processes: z.array(processSchema),
  heavy_users: z.array(processSchema),
  suspected_leaks: z.array(findingSchema).describe('Highest score first'),
  advice: z
    .string()
    .nullable()
    .default(null)
    .describe('What to do, when all is not well and no finding says'),
  warnings: z.array(z.string()),
});
/** What one scan found. Every string in it is already masked and free of control characters. */
export type Usage = z.infer<typeof usageSchema>;
