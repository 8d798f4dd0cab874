import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { logFailure } from '../../system/log.ts';
import { stateFile } from '../../system/paths.ts';

const hostedSchema = z.object({ pid: z.int(), tasks: z.record(z.string(), z.string()) });
/** The session host's PID, and the task on each of its PTYs, by path. */
export type HostedPtys = z.infer<typeof hostedSchema>;

export function readHostedPtys(): HostedPtys | null {
  try {
    return hostedSchema.parse(JSON.parse(readFileSync(stateFile('hostedPtys'), 'utf8')));
  } catch (error) {
    const noHostHasRun = (error as NodeJS.ErrnoException).code === 'ENOENT';
    if (!noHostHasRun) logFailure('The names of the tasks could not be read', error);
    return null;
  }
}
