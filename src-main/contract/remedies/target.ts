import * as z from 'zod';
import { commandOutlineSchema, processRefSchema, type ProcessRef } from '../processes/process.ts';
import { offerSchema, type Offer } from '../terminals/usage.ts';
import { leftSchema, releaseSchema, resumeSchema, tmuxSessionSchema } from './details.ts';
import type { Left, Resume, TmuxSession } from './details.ts';

// What a remedy acts on. Each shape is told from the others by the one field that only it has. A tree has
// `members`, and a `signal` too.

/** A process, as every shape names one. */
export const processTargetSchema = processRefSchema.extend({
  name: z.string(),
  command: z.string(),
  command_outline: commandOutlineSchema,
  pty_count: z.int(),
  place: z.string().optional(),
  reason: z.string(),
  caution: z
    .string()
    .optional()
    .describe('Why an agent counts as in use, or another program may not be leaking'),
  risks: z.array(z.string()).optional().describe('What may happen too, though Honk cannot be sure'),
});
export type ProcessTarget = z.infer<typeof processTargetSchema>;

export const gentlerSchema = offerSchema.optional().describe('A remedy that would do without ending it');

export const signalTargetSchema = processTargetSchema.extend({
  signal: z.enum(['SIGTERM', 'SIGHUP', 'SIGKILL', 'SIGCONT']),
  stopped: z.boolean().optional().describe('It is stopped, so SIGCONT follows the signal'),
  resume: resumeSchema.optional(),
  gentler: gentlerSchema,
});
export type SignalTarget = z.infer<typeof signalTargetSchema>;

export const memberSchema = signalTargetSchema
  .pick({ pid: true, start_id: true, name: true, command: true, command_outline: true, signal: true })
  .extend({ depth: z.int().describe('How far below the root it is') });
/** One process of a tree. */
export type Member = z.infer<typeof memberSchema>;

/** Its own PID and signal are the root's. */
export const treeTargetSchema = signalTargetSchema.omit({ resume: true, gentler: true }).extend({
  members: z.array(memberSchema).describe('The root first, and each parent before its children'),
  ports: z.array(z.int()),
  memory_bytes: z.int(),
});
export type TreeTarget = z.infer<typeof treeTargetSchema>;

export const releaseTargetSchema = processTargetSchema.extend({
  release: releaseSchema.describe('It is released, and carries on'),
  left: z.array(leftSchema),
});
export type ReleaseTarget = z.infer<typeof releaseTargetSchema>;

export const tmuxTargetSchema = processTargetSchema.extend({
  sessions: z.array(tmuxSessionSchema).describe('The sessions of this tmux server to close'),
  left: z.array(leftSchema),
});
export type TmuxTarget = z.infer<typeof tmuxTargetSchema>;

export const appTargetSchema = processTargetSchema.extend({
  app: z.string().describe('The bundle to reopen'),
});
export type AppTarget = z.infer<typeof appTargetSchema>;

export const taskTargetSchema = processTargetSchema.extend({
  task: z.string().describe('The Honk task to stop and start again, as ID-SLUG'),
});
export type TaskTarget = z.infer<typeof taskTargetSchema>;

const SHAPES = [
  treeTargetSchema,
  signalTargetSchema,
  releaseTargetSchema,
  tmuxTargetSchema,
  appTargetSchema,
  taskTargetSchema,
];

/** The bare process is last, since it fits all the others. What it objects to is then what is wrong. */
export const targetSchema = z.union([...SHAPES, processTargetSchema], {
  error: ({ errors }) => z.prettifyError({ issues: errors.at(-1) ?? [] }),
});
export type Target =
  | TreeTarget
  | SignalTarget
  | ReleaseTarget
  | TmuxTarget
  | AppTarget
  | TaskTarget
  | ProcessTarget;

/** Every process that the remedy acts on. */
export function processesOf(target: Target): ProcessRef[] {
  return 'members' in target ? target.members : [target];
}

/** The parts of it that the remedy leaves as they are. */
export function leftOf(target: Target): Left[] {
  return 'left' in target ? target.left : [];
}

export function sessionsOf(target: Target): TmuxSession[] {
  return 'sessions' in target ? target.sessions : [];
}

export function gentlerOf(target: Target): Offer | undefined {
  return 'gentler' in target ? target.gentler : undefined;
}

export function resumeOf(target: Target): Resume | undefined {
  return 'resume' in target ? target.resume : undefined;
}
