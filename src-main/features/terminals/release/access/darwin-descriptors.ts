import * as z from 'zod';
import { findHelper, parseHelperLine } from '../../../../system/helper.ts';
import { logFailure } from '../../../../system/log.ts';
import { askTool, toolFailure } from './darwin-tools.ts';

const terminalSchema = z.object({
  fd: z.int(),
  index: z.int(),
  master: z.boolean(),
  /** O_RDONLY, O_WRONLY or O_RDWR. */
  access: z.literal([0, 1, 2]),
  nonblocking: z.boolean(),
});

const descriptorsSchema = z.object({
  start_secs: z.int(),
  catches_sigusr1: z.boolean(),
  /** Left out when any of its kqueues cannot be read. */
  watched: z.array(z.int()).optional(),
  terminals: z.array(terminalSchema),
  /** The index of every PTY that is some live process's controlling terminal. */
  terminals_in_use: z.array(z.int()),
});
export type Descriptors = z.infer<typeof descriptorsSchema>;

/** Null when the helper is missing or fails. No other tool can see into a kqueue. */
export async function readDescriptors(pid: number): Promise<Descriptors | null> {
  try {
    const answer = await askTool(findHelper(), ['descriptors', String(pid)]);
    if (answer.exitCode !== 0) throw toolFailure('the helper', answer);
    if (answer.stderr) logFailure('The helper’s answer is incomplete', answer.stderr);
    return parseHelperLine(answer.stdout, 'descriptors', descriptorsSchema);
  } catch (error) {
    logFailure(`Could not read what PID ${pid} watches and catches`, error);
    return null;
  }
}
