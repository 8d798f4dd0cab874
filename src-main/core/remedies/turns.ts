import { setTimeout as delay } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { hasCode } from '../../system/files.ts';
import { logFailure } from '../../system/log.ts';
import { createStateFolder, stateFile } from '../../system/paths.ts';

/** A holder renews its lock twice in this time. One that was killed holds up the next for no longer. */
const STALE_MS = 10_000;
/** Several remedies' worth. */
const WAIT_LIMIT_MS = 30_000;
const POLL_MS = 50;

/** Waits until no other Honk of this user is applying a remedy. Returns the function that ends our turn. */
export async function takeTurn(): Promise<() => Promise<void>> {
  createStateFolder();
  const onCompromised = (error: Error): void => logFailure('The lock on remedies was lost', error);
  const deadline = performance.now() + WAIT_LIMIT_MS;
  for (;;) {
    try {
      const release = await lock(stateFile('audit'), { realpath: false, stale: STALE_MS, onCompromised });
      return () => release().catch(onCompromised);
    } catch (error) {
      // The library's own retries would also sit out a disk that is read-only.
      const isTaken = hasCode(error, 'ELOCKED');
      if (!isTaken || performance.now() > deadline) throw error;
      await delay(POLL_MS);
    }
  }
}
