import * as z from 'zod';
import { readJson } from '../../system/files.ts';
import { stateFile } from '../../system/paths.ts';

const hostedSchema = z.object({ pid: z.int(), tasks: z.record(z.string(), z.string()) });
/** The session host's PID, and the task on each of its PTYs, by path. */
export type HostedPtys = z.infer<typeof hostedSchema>;

export function readHostedPtys(): HostedPtys | null {
  return readJson(stateFile('hostedPtys'), hostedSchema);
}
