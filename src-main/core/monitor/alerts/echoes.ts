import type { Alert } from '../../../contract/monitor/snapshot.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { Condition } from './episodes.ts';

/** The sides of one event come within a scan or two. After this long, a further one is news. */
const ECHO_MS = MINUTE_MS;

interface Told extends Pick<Condition, 'key' | 'series'> {
  level: Alert['level'];
  at: number;
}

/** Keeps one event, such as a leak so large that terminals also run low, from being announced twice. */
export class Echoes {
  /** The latest that was announced of each cause. */
  readonly #told = new Map<string, Told>();

  /** Whether to announce it. What is graver than the alert before it always is, as is a further level. */
  isNews({ key, cause, series }: Condition, level: Alert['level'], now = performance.now()): boolean {
    for (const [each, { at }] of this.#told) if (now - at > ECHO_MS) this.#told.delete(each);
    if (cause === undefined) return true;

    const before = this.#told.get(cause);
    const isAnotherSide = before && before.key !== key && (series === undefined || series !== before.series);
    const isGraver = level === 'critical' && before?.level !== 'critical';
    if (isAnotherSide && !isGraver) return false;

    this.#told.set(cause, { key, series, level, at: now });
    return true;
  }

  /** Once an alert is withdrawn, it stands in for no other. */
  forget(key: string): void {
    for (const [cause, told] of this.#told) if (told.key === key) this.#told.delete(cause);
  }
}
