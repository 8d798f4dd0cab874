import * as z from 'zod';

/** Milliseconds since the epoch. */
const time = z.number();

export const spanSchema = z.object({ start: time, end: time });
export type Span = z.infer<typeof spanSchema>;

export const activitySchema = z.object({
  time,
  /** An `end` says that an earlier alert no longer holds. */
  kind: z.enum(['alert', 'end', 'kill', 'hang', 'pause']),
  title: z.string(),
  body: z.string(),
});
export type Activity = z.infer<typeof activitySchema>;
