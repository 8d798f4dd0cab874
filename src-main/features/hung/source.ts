import { setTimeout as delay } from 'node:timers/promises';
import type { App, Coverage } from '../../contract/hung/hung.ts';
import { errorMessage } from '../../contract/text/display-text.ts';

/** Soon, so that one crash leaves hardly a gap. */
const FIRST_RETRY_MS = 500;
/** A source that cannot work here is tried all day, so the tries become rare. */
const LONGEST_RETRY_MS = 30_000;

export interface Report extends Coverage {
  push_available: boolean;
  apps: App[];
}

/** Yields a report at least every `intervalSecs`, and throws when it can go on no longer. */
export type Source = (intervalSecs: number, signal: AbortSignal) => AsyncIterable<Report>;

export function notCovered(why: string): Report {
  return { coverage: 'none', coverage_detail: why, push_available: false, apps: [] };
}

/** Restarts a source with back-off until the signal aborts, and reports each failure as a lack of coverage. */
export async function* supervise(
  source: Source,
  intervalSecs: number,
  signal: AbortSignal,
): AsyncGenerator<Report> {
  for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS)) {
    const started = performance.now();
    try {
      yield* source(intervalSecs, signal);
    } catch (error) {
      const cause = errorMessage(error).replace(/\.$/, '');
      if (!signal.aborted) yield notCovered(`Hung apps cannot be detected: ${cause}.`);
    }
    // Only a long run counts as recovery, or one that crashes just after starting would spin.
    if (performance.now() - started > LONGEST_RETRY_MS) retryMs = FIRST_RETRY_MS;
    await delay(retryMs, null, { signal }).catch(() => {}); // Only an abort rejects, and that ends the loop.
  }
}
