/** Long enough that an app which is only busy for a moment is not called hung. */
const PING_LIMIT_MS = 5000;

interface Entry {
  owner: string;
  unansweredSince: number | null;
  hasAnswered: boolean;
}

/** Who has been pinged, and who has answered. Times are passed in, so that it stays pure. */
export class PingBook {
  #entries = new Map<number, Entry>();

  /** Records a round of pings. X11 reuses window ids, so a window is also known by its `owner`. */
  pinged(windows: { id: number; owner: string }[], now: number): void {
    this.#entries = new Map(
      windows.map(({ id, owner }) => {
        const known = this.#entries.get(id);
        const earlier = known?.owner === owner ? known : undefined;
        const unansweredSince = earlier?.unansweredSince ?? now;
        return [id, { owner, hasAnswered: earlier?.hasAnswered ?? false, unansweredSince }];
      }),
    );
  }

  /** Returns whether the answer changes a verdict. */
  answered(window: number, now: number): boolean {
    const entry = this.#entries.get(window);
    if (!entry) return false;
    const before = verdictOf(entry, now);
    entry.hasAnswered = true;
    entry.unansweredSince = null;
    return before !== true;
  }

  /** After sleep, a ping that was still in time gets its whole time again. */
  restart(lastAwake: number, now: number): void {
    for (const entry of this.#entries.values()) {
      if (entry.unansweredSince !== null && verdictOf(entry, lastAwake) !== false) {
        entry.unansweredSince = now;
      }
    }
  }

  /** One window that answers shows that the app's event loop runs. Null while that is not known. */
  responding(owner: string, now: number): boolean | null {
    const verdicts = [...this.#entries.values()]
      .filter((entry) => entry.owner === owner)
      .map((entry) => verdictOf(entry, now));
    if (verdicts.includes(true)) return true;
    return verdicts.length > 0 && !verdicts.includes(null) ? false : null;
  }

  awaitsFirstAnswers(now: number): boolean {
    return [...this.#entries.values()].some((entry) => verdictOf(entry, now) === null);
  }

  /** When the next unanswered ping runs out of time. */
  nextDeadline(now: number): number {
    const deadlines = [...this.#entries.values()].map(
      ({ unansweredSince }) => (unansweredSince ?? Infinity) + PING_LIMIT_MS,
    );
    return Math.min(...deadlines.filter((deadline) => deadline > now));
  }
}

function verdictOf({ unansweredSince, hasAnswered }: Entry, now: number): boolean | null {
  if (unansweredSince !== null && now - unansweredSince >= PING_LIMIT_MS) return false;
  return hasAnswered || null;
}
