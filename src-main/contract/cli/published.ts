import * as z from 'zod';
import { hungFactsSchema } from '../hung/hung.ts';
import { showFactsSchema } from '../leftovers/leftovers.ts';
import { recapSchema } from '../monitor/history.ts';
import { statusSchema } from '../monitor/status.ts';
import {
  cleanFactsSchema,
  closeFactsSchema,
  endedTreesFactsSchema,
  releaseFactsSchema,
  restartFactsSchema,
} from '../remedies/result.ts';
import { selfTestFactsSchema } from '../self-test/self-test.ts';
import { bugReportSchema } from '../terminals/bug-report.ts';
import { cacheSchema } from '../terminals/cache.ts';
import { limitFactsSchema } from '../terminals/limit.ts';
import { usageSchema } from '../terminals/usage.ts';
import { envelopeSchema } from './envelope.ts';
import { helpSchema } from './help.ts';

const published: Record<string, z.ZodType> = {
  'result.v1.json': envelopeSchema.meta({ title: 'Honk result envelope' }),
  'pty-show.v1.json': usageSchema.meta({ title: 'The facts of honk watchdog pty show' }),
  'pty-clean.v1.json': cleanFactsSchema.meta({ title: 'The facts of honk watchdog pty clean' }),
  'pty-release.v1.json': releaseFactsSchema.meta({ title: 'The facts of honk watchdog pty release' }),
  'pty-restart.v1.json': restartFactsSchema.meta({ title: 'The facts of honk watchdog pty restart' }),
  'pty-close.v1.json': closeFactsSchema.meta({ title: 'The facts of honk watchdog pty close' }),
  'pty-limit.v1.json': limitFactsSchema.meta({ title: 'The facts of honk watchdog pty limit' }),
  'pty-report.v1.json': bugReportSchema.meta({ title: 'The facts of honk watchdog pty report' }),
  'pty-cache.v1.json': cacheSchema.meta({ title: 'The monitor’s pty-cache.json' }),
  'leftovers-show.v1.json': showFactsSchema.meta({ title: 'The facts of honk watchdog leftovers show' }),
  'leftovers-clean.v1.json': endedTreesFactsSchema.meta({
    title: 'The facts of honk watchdog leftovers clean',
  }),
  'status.v1.json': statusSchema.meta({ title: 'The facts of honk status' }),
  'history.v1.json': recapSchema.meta({ title: 'The facts of honk watchdog history' }),
  'hung.v1.json': hungFactsSchema.meta({ title: 'The facts of honk watchdog hung' }),
  'self-test.v1.json': selfTestFactsSchema.meta({ title: 'The facts of honk doctor --self-test' }),
  'help.v1.json': helpSchema.meta({ title: 'honk help-json, and the facts of honk introspect' }),
};

/** The contents of `schemas/`, by file name. Objects stay open, since later releases add fields. */
export function publishedSchemas(): [file: string, schema: object][] {
  return Object.entries(published).map(([file, schema]) => [file, z.toJSONSchema(schema, { io: 'input' })]);
}
