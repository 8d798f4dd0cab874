import * as z from 'zod';
import { describeDuration, describeMoment, plural } from '../text/quantities.ts';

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

const peakSchema = z.object({
  total_ptys: z.int(),
  name: z.string().nullable().describe('The program that owned the most then; null when Honk saw no owner'),
  held_ptys: z.int().describe('How many that program owned'),
  at: z.iso.datetime(),
});

const eventSchema = z.object({
  at: z.iso.datetime(),
  kind: z.enum(['alert', 'remedy', 'hang', 'pause']),
  is_end: z.boolean().describe('It says that an earlier alert no longer holds'),
  title: z.string(),
  body: z.string(),
});

export const recapSchema = z.object({
  since: z.iso.datetime(),
  peak: peakSchema.nullable().describe('Null when nothing was measured'),
  measured_secs: z.int(),
  unmeasured_secs: z.int().describe('How much of the time no monitor watched, or the machine slept'),
  events: z.array(eventSchema).describe('Oldest first'),
  warnings: z.array(z.string()),
});
/** What happened over a stretch of time. */
export type Recap = z.infer<typeof recapSchema>;

/** A restart takes a few seconds, and is not worth a sentence. */
const WORTH_A_MENTION_SECS = 120;

export function describePeak({ peak }: Recap): string {
  if (!peak) return 'Nothing was measured';
  const holder = peak.name === null ? '' : `; ${peak.name} held ${peak.held_ptys}`;
  return `The peak was ${plural(peak.total_ptys, 'terminal')}, ${describeMoment(Date.parse(peak.at))}${holder}`;
}

export function describeUnmeasured(recap: Recap): string | null {
  const { peak, measured_secs: measured, unmeasured_secs: seconds } = recap;
  if (!peak || seconds < WORTH_A_MENTION_SECS) return null;
  if (measured < 1) return 'Honk measured only a moment of that time';
  if (measured < seconds) return `Honk measured only ${describeDuration(measured)} of that time`;
  return `Nothing was measured for ${describeDuration(seconds)} of that time`;
}
