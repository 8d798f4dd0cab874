import * as z from 'zod';
import { actorSchema } from '../audit/actors.ts';
import { describeBytes, describeDuration, describeMoment, plural } from '../text/quantities.ts';

/** Milliseconds since the epoch. */
const time = z.number();

export const spanSchema = z.object({ start: time, end: time });
export type Span = z.infer<typeof spanSchema>;

const severitySchema = z.enum(['info', 'warning', 'critical']);
export type Severity = z.infer<typeof severitySchema>;

export const activitySchema = z.object({
  time,
  /** An `end` says that an earlier alert no longer holds. */
  kind: z.enum(['alert', 'end', 'kill', 'hang', 'pause', 'snooze']),
  severity: severitySchema,
  /** Left out for what Honk only saw. */
  actor: actorSchema.optional(),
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

const memoryPeakSchema = z.object({
  agents_bytes: z.int().describe('Of the running agents, with all that they ran'),
  leftovers_bytes: z.int(),
  holders: z
    .array(
      z.object({
        kind: z.enum(['agent', 'leftover']),
        name: z.string(),
        project: z.string(),
        count: z.int(),
        memory_bytes: z.int(),
      }),
    )
    .describe('The largest few then, each the total of one program in one project'),
  at: z.iso.datetime(),
});
export type MemoryPeak = z.infer<typeof memoryPeakSchema>;

const eventSchema = z.object({
  at: z.iso.datetime(),
  kind: z.enum(['alert', 'remedy', 'hang', 'pause']),
  is_end: z.boolean().describe('It says that an earlier alert no longer holds'),
  is_snooze: z.boolean().optional().describe('A pause of one leak only'),
  severity: severitySchema.optional(),
  actor: actorSchema
    .optional()
    .describe('Who asked: the user in the app or the CLI, Honk by itself or for a task, or an agent'),
  title: z.string(),
  body: z.string(),
});

export const recapSchema = z.object({
  since: z.iso.datetime(),
  peak: peakSchema.nullable().describe('Null when nothing was measured'),
  memory_peak: memoryPeakSchema.optional().describe('Left out when agents and leftovers held none'),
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

/** The answer to "what ate my memory overnight", or null. */
export function describeMemoryPeak({ memory_peak: peak }: Recap): string | null {
  if (!peak) return null;
  const total = describeBytes(peak.agents_bytes + peak.leftovers_bytes);
  const holders = peak.holders.map(({ kind, name, project, count, memory_bytes: bytes }) => {
    const copies = count > 1 ? `${count} × ${name}` : name;
    const who = kind === 'leftover' ? `${copies} left` : copies;
    return `${who} in ${project} (${describeBytes(bytes)})`;
  });
  const moment = describeMoment(Date.parse(peak.at));
  return `The memory of agents and leftovers peaked at ${total}, ${moment}: ${holders.join(', ')}`;
}

export function describeUnmeasured(recap: Recap): string | null {
  const { peak, measured_secs: measured, unmeasured_secs: seconds } = recap;
  if (!peak || seconds < WORTH_A_MENTION_SECS) return null;
  if (measured < 1) return 'Honk measured only a moment of that time';
  if (measured < seconds) return `Honk measured only ${describeDuration(measured)} of that time`;
  return `Nothing was measured for ${describeDuration(seconds)} of that time`;
}
