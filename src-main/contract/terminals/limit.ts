import * as z from 'zod';

export const limitChangeSchema = z.enum(['raise', 'persist', 'raise_and_persist', 'unpersist']);
export type LimitChange = z.infer<typeof limitChangeSchema>;

const limitSchema = z.object({
  pool: z.object({ used: z.int(), max: z.int() }).describe('The limit nearest to being hit'),
  pool_limit: z.enum(['system', 'mount']).describe('Whose limit that is'),
  system_max: z.int().describe('The kernel’s limit, which is the one that Honk can change'),
  persist_file: z.string().describe('Where Honk keeps a limit for after a reboot'),
  persisted: z.boolean().describe('Whether that file exists'),
  persisted_max: z.int().nullable().describe('The limit in it, if one can be read'),
});
/** The limit on PTYs, now and after a reboot. */
export type Limit = z.infer<typeof limitSchema>;

const readyPlanSchema = z.object({
  status: z.literal('ready'),
  limit: limitSchema,
  change: limitChangeSchema,
  /** What it would do, as a verb phrase: "raise the limit from 511 to 999". */
  aim: z.string(),
  note: z.string(),
  /** Exactly what would run, as a shell would take it. */
  command: z.string(),
  /** Stands for that command in a request, so that no caller ever supplies one. */
  fingerprint: z.string(),
});
export type ReadyLimitPlan = z.infer<typeof readyPlanSchema>;

const idlePlanSchema = z.object({
  /** `refused` would not help, `needless` is so already, and `unavailable` lacks a program. */
  status: z.enum(['refused', 'needless', 'unavailable']),
  limit: limitSchema,
  reason: z.string(),
});

export const limitPlanSchema = z.union([readyPlanSchema, idlePlanSchema]);
export type LimitPlan = z.infer<typeof limitPlanSchema>;

export const limitResultSchema = z.object({
  /** `unavailable`: no prompt could be shown. `outdated`: the plan no longer holds, so nothing ran. */
  outcome: z.enum(['done', 'cancelled', 'failed', 'unavailable', 'outdated']),
  summary: z.string(),
  changed: z.boolean(),
  /** Read again afterwards. */
  limit: limitSchema,
});
export type LimitResult = z.infer<typeof limitResultSchema>;

export const limitFactsSchema = limitSchema.extend({
  command: z.string().optional().describe('The command that ran, or with --plan would run'),
  before: limitSchema.optional().describe('The limit before that command ran'),
});
export type LimitFacts = z.infer<typeof limitFactsSchema>;

export function describePersistence({ persisted, persisted_max: max, persist_file: file }: Limit): string {
  if (!persisted) return 'Honk sets no limit at boot.';
  return max === null
    ? `${file} exists, but Honk can read no limit in it.`
    : `${file} sets it to ${max} at boot.`;
}
