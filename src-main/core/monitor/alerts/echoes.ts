import type { Alert } from '../../../contract/monitor/snapshot.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { Condition } from './episodes.ts';

/** The sides of one event come within a scan or two. After this long, a further one is news. */
const ECHO_MS = MINUTE_MS;

interface Told extends Pick<Condition, 'key' | 'series'> {
  level: Alert['level'];
  at: number;
}

interface Verdict {
  isNews: boolean;
  /** The key of an earlier alert that this one brings up to date. */
  replaces?: string;
}

/** Keeps one event, such as a leak so large that terminals also run low, to one notification. */
export class Echoes {
  /** The latest that was announced of each cause, for as long as it holds. */
  readonly #told = new Map<string, Told>();

  /** What is graver than the alert before it is always news, as is a further level. */
  judge({ key, cause, series }: Condition, level: Alert['level'], now = performance.now()): Verdict {
    if (cause === undefined) return { isNews: true };

    const before = this.#told.get(cause);
    const isRecent = before !== undefined && now - before.at <= ECHO_MS;
    const isFurtherLevel = series !== undefined && series === before?.series;
    const isGraver = level === 'critical' && before?.level !== 'critical';
    if (isRecent && !isFurtherLevel && !isGraver) return { isNews: false };

    this.#told.set(cause, { key, series, level, at: now });
    const isAsGrave = level === 'critical' || before?.level !== 'critical';
    return { isNews: true, replaces: isAsGrave ? before?.key : undefined };
  }

  /** Once an alert is withdrawn, it stands in for no other. */
  forget(key: string): void {
    for (const [cause, told] of this.#told) if (told.key === key) this.#told.delete(cause);
  }
}
