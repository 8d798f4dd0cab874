import * as z from 'zod';
import {
  diagnosisRefSchema,
  diagnosisSchema,
  hungFactsSchema,
  pastEpisodeSchema,
} from '../../contract/hung/hung.ts';
import { processRefSchema } from '../../contract/processes/process.ts';
import { nothing, operation } from '../../core/operations/operation.ts';
import { execute } from '../../core/remedies/executor.ts';
import { diagnose as saveDiagnosis } from './diagnosis.ts';
import { scanApps } from './follow.ts';
import { resume as remedy } from './resume.ts';
import { listDiagnoses, readDiagnosis } from './saved-diagnoses.ts';
import { HungWatch } from './watch.ts';

/** More than anyone scrolls through. */
const MAX_EPISODES = 100;

/** The hangs that are over, newest first. */
export const hangs = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: z.array(pastEpisodeSchema),
  run: async (_request, { monitor }) => monitor.history.events('hang', MAX_EPISODES),
});

/** It ends nothing, so it needs no confirmation. */
export const resume = operation({
  surfaces: ['dashboard'],
  request: processRefSchema,
  response: nothing,
  async run(subject, { scanner, route, monitor }) {
    const { name } = monitor.find(HungWatch).requireHung(subject);
    const request = { remedy: remedy.kind, mode: 'named' as const, targets: [subject] };
    const { result } = await execute(scanner, { remedy, request, route });
    const { attempts, skipped } = result;
    const [attempt] = attempts;
    if (!attempt) throw new Error(`${name} was left alone: ${skipped[0]?.reason}.`);
    if (!attempt.success) throw new Error(`${name} ${attempt.summary}.`);
  },
});

/** Saves a report on a hung app, which stays with this episode. */
export const diagnose = operation({
  surfaces: ['dashboard'],
  request: processRefSchema,
  response: diagnosisRefSchema,
  async run(subject, { scanner, monitor }) {
    const app = monitor.find(HungWatch).requireHung(subject);
    const time = new Date();
    await saveDiagnosis(scanner, app, time);
    return { pid: app.pid, since: app.since, time: time.getTime() };
  },
});

export const diagnoses = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: z.array(diagnosisRefSchema),
  run: async () => listDiagnoses(),
});

export const diagnosis = operation({
  surfaces: ['dashboard'],
  request: diagnosisRefSchema,
  response: diagnosisSchema,
  run: readDiagnosis,
});

/** Asks every app once whether it responds. It needs no monitor. */
export const apps = operation({
  surfaces: ['mcp'],
  request: nothing,
  response: hungFactsSchema,
  run: () => scanApps(),
});
