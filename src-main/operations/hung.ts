import * as z from 'zod';
import { activitySchema } from '../contract/monitor/history.ts';
import { processRefSchema } from '../contract/processes/process-ref.ts';
import { diagnose as saveDiagnosis } from '../hung/diagnosis.ts';
import { execute } from '../remedies/executor.ts';
import { resume as remedy } from '../remedies/resume.ts';
import { nothing, operation } from './operation.ts';

/** More than anyone scrolls through. */
const MAX_EPISODES = 100;

/** The hangs that are over, newest first. */
export const hangs = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: z.array(activitySchema),
  run: async (_request, { monitor }) => monitor.history.events('hang', MAX_EPISODES),
});

/** It ends nothing, so it needs no confirmation. */
export const resume = operation({
  surfaces: ['dashboard'],
  request: processRefSchema,
  response: nothing,
  async run(subject, { scanner, route, monitor }) {
    const { name } = monitor.hung.requireHung(subject);
    const request = { remedy: remedy.kind, mode: 'named' as const, targets: [subject] };
    const { result } = await execute(scanner, { remedy, request, route });
    const { attempts, skipped } = result;
    const [attempt] = attempts;
    if (!attempt) throw new Error(`${name} was left alone: ${skipped[0]?.reason}.`);
    if (!attempt.success) throw new Error(`${name} ${attempt.summary}.`);
  },
});

/** Saves a report, and returns its path. */
export const diagnose = operation({
  surfaces: ['dashboard'],
  request: processRefSchema,
  response: z.string(),
  run: (subject, { scanner, monitor }) => saveDiagnosis(scanner, monitor.hung.requireHung(subject)),
});
