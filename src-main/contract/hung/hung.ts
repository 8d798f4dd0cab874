import * as z from 'zod';
import { activitySchema } from '../monitor/history.ts';
import { processRefSchema } from '../processes/process.ts';

export const appSchema = processRefSchema.extend({
  name: z.string(),
  bundle_id: z.string().nullable(),
  responding: z.boolean().nullable().describe('null when its windows cannot be asked'),
  cause: z.enum(['stopped', 'debugger']).nullable(),
  title: z.string().optional().describe('Of a window of a hung app, on X11'),
});
export type App = z.infer<typeof appSchema>;

export const hungFactsSchema = z.object({
  coverage: z.enum(['full', 'partial', 'none']),
  coverage_detail: z.string(),
  apps: z.array(
    appSchema.extend({ report: z.string().optional().describe('With --sample, the saved file') }),
  ),
});
export type HungFacts = z.infer<typeof hungFactsSchema>;
export type Coverage = Pick<HungFacts, 'coverage' | 'coverage_detail'>;

export interface HungApp extends App {
  /** When Honk first saw it hung. */
  since: number;
  /** The entries of `hung.ignore` that match it. */
  ignoredBy: string[];
  /** Why Honk would refuse to quit it, in words that follow "since". */
  whyNoQuit: string | null;
}

export interface HungState extends Coverage {
  watched: number;
  hung: HungApp[];
  /** All of `hung.ignore`. */
  ignoreList: string[];
}

/** A hang that is over. Its `time` is the `since` that it had. */
export const pastEpisodeSchema = activitySchema.extend({ pid: z.int().nullable() });

/** A saved diagnosis, known by its episode and by when it was made. */
export const diagnosisRefSchema = z.object({ pid: z.int(), since: z.number(), time: z.number() });
export type DiagnosisRef = z.infer<typeof diagnosisRefSchema>;

export const diagnosisSchema = z.object({
  file: z.string(),
  /** An old diagnosis has none. */
  conclusion: z.string().optional(),
  text: z.string(),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

export function describeCause({ cause }: App): string {
  if (cause === 'stopped') return 'It has been suspended, like a job after Ctrl+Z in a shell.';
  if (cause === 'debugger') return 'A debugger is attached to it.';
  return '';
}

/** The hung apps that deserve the user's attention. */
export function worrying(state: HungState | null): HungApp[] {
  return state?.hung.filter(({ ignoredBy, cause }) => ignoredBy.length === 0 && cause !== 'debugger') ?? [];
}
