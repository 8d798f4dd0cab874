import type { App } from '../../contract/hung/hung.ts';
import { processKey } from '../../contract/processes/process.ts';
import { SECOND_MS } from '../../contract/units.ts';

/** A silence this much longer than the interval is sleep, after which apps get this long to come round. */
const WAKE_MS = 10_000;

export interface HungEvent {
  event: 'became_hung' | 'became_responsive' | 'process_exited';
  app: App;
  /** The start of the hang that this event begins or ends. */
  hungSince: number | null;
}

export interface Tracked {
  app: App;
  hungSince: number | null;
}

/** Turns any source's reports into events. It compares states, so push and poll cannot both announce a change. */
export class Tracker {
  readonly #intervalMs: number;
  #apps: Map<string, Tracked>;
  #lastReport: number | null = null;
  #drowsyUntil = 0;

  /** `earlier` has the hangs that were under way when another tracker left off. */
  constructor(intervalSecs: number, earlier: Tracked[] = []) {
    this.#apps = new Map(earlier.map((each) => [processKey(each.app), each]));
    this.#intervalMs = intervalSecs * SECOND_MS;
  }

  get tracked(): Tracked[] {
    return [...this.#apps.values()];
  }

  /** The tracked apps that a report leaves out. They may have exited, or only closed their windows. */
  missingFrom(apps: App[]): App[] {
    const present = new Set(apps.map(processKey));
    return this.tracked.map(({ app }) => app).filter((app) => !present.has(processKey(app)));
  }

  /** `apps` is null while the source is unavailable, which says nothing about any of them. */
  update(apps: App[] | null, exited: App[], now: number): HungEvent[] {
    const silence = now - (this.#lastReport ?? now);
    if (silence > this.#intervalMs + WAKE_MS) this.#drowsyUntil = now + WAKE_MS;
    if (silence < 0) this.#drowsyUntil = 0;
    this.#lastReport = now;

    const events: HungEvent[] = [];
    for (const app of exited) {
      const hungSince = this.#apps.get(processKey(app))?.hungSince ?? null;
      events.push({ event: 'process_exited', app, hungSince });
      this.#apps.delete(processKey(app));
    }
    // An app that has closed its last window is, at least, no longer a hung window.
    const windowless = apps
      ? this.missingFrom(apps).map((app) => ({ ...app, responding: true, cause: null }))
      : [];
    for (const app of [...(apps ?? []), ...windowless]) {
      const before = this.#apps.get(processKey(app))?.hungSince ?? null;
      const hangsNow = app.responding === false && before === null && now >= this.#drowsyUntil;
      const recovers = app.responding === true && before !== null;
      let hungSince = before;
      if (hangsNow) {
        hungSince = now;
        events.push({ event: 'became_hung', app, hungSince: now });
      } else if (recovers) {
        hungSince = null;
        events.push({ event: 'became_responsive', app, hungSince: before });
      }
      this.#apps.set(processKey(app), { app, hungSince });
    }
    return events;
  }
}
