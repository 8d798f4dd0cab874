import * as z from 'zod';
import { statusName, statusSchema } from './tasks.ts';

/** The host keeps every cell of a screen in memory, so its rows and columns are bounded. */
export const MAX_DIMENSION = 2000;

const dimension = z.int().min(0).max(MAX_DIMENSION);

export const sizeSchema = z.object({ rows: dimension, cols: dimension });
export type Size = z.infer<typeof sizeSchema>;

export const viewportSchema = sizeSchema.extend({
  /** Whether a person can see it. Left out, the client cannot tell. */
  looking: z.boolean().optional(),
});
export type Viewport = z.infer<typeof viewportSchema>;

/** A terminal's screen and history at one moment. */
export const stillSchema = sizeSchema.extend({
  text: z.string(),
  /** The same with its colours, to write to a terminal of this size. */
  ansi: z.string(),
});
export type Still = z.infer<typeof stillSchema>;

export const partingSchema = z.union([
  z.object({ reason: z.literal('exited'), status: statusSchema }),
  z.object({ reason: z.enum(['taken_over', 'stalled', 'flooded', 'hung_up', 'host_lost']) }),
]);
/** Why an attachment is over, other than that its client left. */
export type Parting = z.infer<typeof partingSchema>;

export function describeParting(parting: Parting): string {
  if (parting.reason === 'exited') return `the task has ended (${statusName(parting.status)})`;
  return {
    taken_over: 'detached: another window took over',
    stalled: 'detached: this terminal stopped reading',
    flooded: 'detached: the agent is not reading its input',
    hung_up: 'detached: the task is being stopped, and its terminal is closed',
    host_lost: 'Honk’s background process for tasks has gone; start the task again',
  }[parting.reason];
}
