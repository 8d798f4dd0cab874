import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { displayText, errorMessage } from '../../../contract/text/display-text.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { findHelper, parseHelperLine } from '../../../system/helper.ts';
import type { Report } from '../source.ts';

/** Counted in ticks, not by the clock, so that sleep is never mistaken for a stall. */
const STALL_TICKS = 4;

export const appsSchema = z.object({
  push_available: z.boolean(),
  apps: z.array(
    z.object({
      pid: z.int().positive(),
      start_secs: z.int(),
      name: z.string(),
      bundle_id: z.string().optional(),
      cause: z.enum(['stopped', 'debugger']).optional(),
      responding: z.boolean(),
    }),
  ),
});

export async function* helperSource(intervalSecs: number, signal: AbortSignal): AsyncGenerator<Report> {
  // Plain spawn, to keep execa out of the daemon's memory. The helper exits when its stdin closes.
  const helper = spawn(findHelper(), ['hung', String(intervalSecs)], { signal, killSignal: 'SIGKILL' });
  await once(helper, 'spawn');
  const ending = describeEnding(helper).catch(errorMessage);
  let silentTicks = 0;
  const tickMs = Math.max(intervalSecs, 1) * SECOND_MS;
  const watchdog = setInterval(() => {
    silentTicks++;
    if (silentTicks > STALL_TICKS) helper.kill('SIGKILL');
  }, tickMs);
  try {
    for await (const line of createInterface(helper.stdout)) {
      silentTicks = 0;
      yield toReport(parseHelperLine(line, 'apps', appsSchema));
    }
    const cause = await ending;
    if (silentTicks > STALL_TICKS) throw new Error('the helper stalled');
    throw new Error(`the helper stopped (${cause})`);
  } finally {
    clearInterval(watchdog);
    helper.kill('SIGKILL');
  }
}

async function describeEnding(helper: ChildProcessWithoutNullStreams): Promise<string> {
  const [stderr, [exitCode, fatal]] = await Promise.all([text(helper.stderr), once(helper, 'close')]);
  return displayText(stderr.trim()) || fatal || `exit code ${exitCode}`;
}

function toReport({ push_available, apps }: z.infer<typeof appsSchema>): Report {
  const means = push_available ? 'as it happens' : 'every few seconds';
  return {
    coverage: 'full',
    coverage_detail: `Honk learns from macOS which apps respond, ${means}.`,
    push_available,
    apps: apps

      .map((app) => ({
        pid: app.pid,
        start_id: String(app.start_secs),
        name: displayText(app.name),
        bundle_id: app.bundle_id === undefined ? null : displayText(app.bundle_id),
        responding: app.responding,
        cause: app.responding ? null : (app.cause ?? null),
      })),
  };
}
