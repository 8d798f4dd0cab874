import * as z from 'zod';
import { commandOutlineSchema, processRefSchema } from '../processes/process.ts';
import { endedSessionSchema } from '../terminals/usage.ts';
import { releaseRouteSchema, resumeSchema, tmuxSessionSchema } from './details.ts';
import { gentlerSchema, targetSchema } from './target.ts';

/** More processes than any machine has with a PTY; it bounds what a message can make Honk do. */
const MAX_TARGETS = 10_000;

/**
 * How far a request may go. `clean` and `unattended` end only findings whose action is `clean`, and
 * `clean` releases only agents. `all` adds the leftovers that are `manual`. `named` reaches whatever is not
 * protected, and `force` does that with SIGKILL.
 */
const modeSchema = z.enum(['clean', 'unattended', 'all', 'named', 'force']);
export type Mode = z.infer<typeof modeSchema>;

const termsSchema = z.object({
  remedy: z.string(),
  mode: modeSchema,
  /** The targets are hung apps, and are spared if they have come round. */
  whileHung: z.boolean().optional(),
  /** The routes that a release may take, first choice first. Left out, it is the debugger alone. */
  routes: z.array(releaseRouteSchema).optional(),
  /** The request was typed on this process's terminal, so a password may be asked for there. */
  onTerminal: z.boolean().optional(),
});
export type Terms = z.infer<typeof termsSchema>;

/** Without a `start_id`, whatever has that PID now. */
const wantedSchema = processRefSchema.partial({ start_id: true }).extend({
  /** The name that was shown, so that a process that has exited since can still be named. */
  name: z.string().optional(),
  /** Which sessions of a tmux server: by id once they have been shown, and otherwise by name. Left out, it means all. */
  sessions: z.array(tmuxSessionSchema.pick({ id: true, name: true }).partial({ id: true })).optional(),
});
export type Wanted = z.infer<typeof wantedSchema>;

export const remedyRequestSchema = termsSchema.extend({
  /** Left out, it means every finding. */
  targets: z.array(wantedSchema).max(MAX_TARGETS).optional(),
});
export type RemedyRequest = z.infer<typeof remedyRequestSchema>;

export const skippedSchema = z.object({
  pid: z.int(),
  name: z.string().optional(),
  place: z.string().optional(),
  command: z.string(),
  command_outline: commandOutlineSchema.optional(),
  reason: z.string(),
  run: z.array(z.string()).optional().describe('The command that goes further, if there is one'),
  resume: resumeSchema.optional(),
  gentler: gentlerSchema,
  /** The kind of refusal that `reason` puts into words. */
  kind: z.string(),
});
export type Skipped = z.infer<typeof skippedSchema>;

export const totalsSchema = z.object({ total_ptys: z.int(), process_count: z.int() });
export type Totals = z.infer<typeof totalsSchema>;

/** What a surface needs in order to show a remedy that it has never heard of. */
export const verbSchema = z.object({
  /** As on a button: "End". */
  present: z.string(),
  /** As in a result: "Ended". */
  past: z.string(),
  /** Something is lost by it, so it looks grave. */
  endsProcesses: z.boolean(),
});
export type Verb = z.infer<typeof verbSchema>;

export const planSchema = termsSchema.extend({
  verb: verbSchema,
  targets: z.array(targetSchema).max(MAX_TARGETS),
  skipped: z.array(skippedSchema),
  frees: z.int(),
  ends: z.array(endedSessionSchema),
  /** Left out by a remedy that does not count terminals. */
  totals: totalsSchema.optional(),
  /** Why the person is being asked a second time. */
  change: z.string().optional(),
});
/** What a remedy would do. */
export type Plan = z.infer<typeof planSchema>;

/** What a plan would free, and what would end with its targets. */
export type Effect = Pick<Plan, 'frees' | 'ends' | 'totals'>;
export const NO_EFFECT: Effect = { frees: 0, ends: [] };
