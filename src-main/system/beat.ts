/** A timer may fire a moment early, and must not then be set for the same beat again. */
const EARLY_MS = 50;

/**
 * The wait until the next multiple of a period. Waking up is most of what an idle monitor costs, so its timers all
 * fire on such multiples, and one wake-up serves them all.
 */
export function msUntilBeat(periodMs: number): number {
  const sinceBeat = (performance.now() + EARLY_MS) % periodMs;
  return Math.ceil(periodMs - sinceBeat + EARLY_MS);
}

/** `setInterval` on that beat. Returns the function that stops it. */
export function onEachBeat(periodMs: number, work: () => void, { keepsAlive = true } = {}): () => void {
  let timer: NodeJS.Timeout;
  const wait = (): void => {
    timer = setTimeout(() => {
      wait();
      work();
    }, msUntilBeat(periodMs));
    if (!keepsAlive) timer.unref();
  };
  wait();
  return () => clearTimeout(timer);
}
