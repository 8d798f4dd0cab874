import * as z from 'zod';
import { appSchema, type App, type HungApp, type HungState } from '../../contract/hung/hung.ts';
import type { Section } from '../../contract/monitor/findings.ts';
import type { FeatureState } from '../../contract/monitor/snapshot.ts';
import { isSameProcess, processKey, type ProcessRef } from '../../contract/processes/process.ts';
import type { Plan } from '../../contract/remedies/plan.ts';
import { MINUTE_MS } from '../../contract/units.ts';
import type { Condition } from '../../core/monitor/alerts/episodes.ts';
import type { History } from '../../core/monitor/history/history.ts';
import type { Watch, WatchHost } from '../../core/monitor/watch.ts';
import type { Scan } from '../../core/processes/scan.ts';
import { readAuditBackTo } from '../../core/remedies/audit.ts';
import { isRunning } from '../../core/remedies/signal.ts';
import { ifPossible } from '../../system/log.ts';
import { hangConditions, hungSection } from './alerts.ts';
import { describeEnding, describeHang, describeUnseenHang } from './episode-wording.ts';
import { followApps, type Update } from './follow.ts';
import { isIgnored } from './ignore-list.ts';
import { whyNoQuit } from './no-quit.ts';
import type { Tracked } from './tracker.ts';

/** A hang is noticed within seconds, and yet the apps are not woken all the time. */
const INTERVAL_SECS = 3;
/** An app that is hung before and after a shorter absence is taken to have been hung throughout. */
const LONGEST_ABSENCE_MINUTES = 10;
/** How often the history is told that the same hangs go on. */
const NOTE_EVERY_MS = MINUTE_MS;

const openHangsSchema = z.object({
  seenAt: z.number(),
  hangs: z.array(z.object({ app: appSchema, hungSince: z.number() })),
});

/** The monitor's watch on hung apps. It only advises: nothing here ends a process. */
export class HungWatch implements Watch {
  readonly #history: History;
  readonly #host: WatchHost;
  readonly #stopping = new AbortController();
  #latest?: Update;
  /** When the apps were last seen, by this monitor or an earlier one. */
  #seenAt = 0;
  #notedAt = 0;
  /** By process key, as of the latest scan. */
  #whyNoQuit = new Map<string, string | null>();

  constructor(host: WatchHost) {
    this.#history = host.history;
    this.#host = host;
  }

  start(): void {
    void this.#follow();
  }

  state(): Partial<FeatureState> {
    return { hung: this.#state };
  }

  section(): Section {
    return hungSection(this.#state);
  }

  conditions(): Condition[] | null {
    const state = this.#state;
    // With no coverage nothing is known of a hang, not even that it has ended.
    return state && state.coverage !== 'none' ? hangConditions(state) : null;
  }

  /** A new hang brings a scan, since its app may be newer than the last one. */
  pulse(): string {
    const hangs = this.#latest?.tracked.filter(({ hungSince }) => hungSince !== null) ?? [];
    return hangs.map(({ app }) => processKey(app)).join();
  }

  review(scan: Scan): void {
    const apps = this.#latest?.tracked.map(({ app }) => app) ?? [];
    this.#whyNoQuit = new Map(apps.map((app) => [processKey(app), whyNoQuit(scan, app)]));
  }

  async recheck({ whileHung, targets }: Plan): Promise<void> {
    for (const target of whileHung ? targets : []) {
      // An app that has exited is left to the plan, which says so. One that lives must still be hung.
      if (await isRunning(this.#host.scanner, target)) this.requireHung(target);
    }
  }

  /** Null until the first report. */
  get #state(): HungState | null {
    if (!this.#latest) return null;
    const { report, tracked } = this.#latest;
    const hung = tracked.flatMap(({ app, hungSince: since }) =>
      since === null || report.coverage === 'none' ? [] : [this.#describe(app, since)],
    );
    const watched = report.apps.filter(({ responding }) => responding !== null).length;
    const ignoreList = this.#host.settings().hung.ignore;
    return { coverage: report.coverage, coverage_detail: report.coverage_detail, watched, hung, ignoreList };
  }

  #describe(app: App, since: number): HungApp {
    const ignoredBy = this.#host.settings().hung.ignore.filter((entry) => isIgnored(app, [entry]));
    return { ...app, since, ignoredBy, whyNoQuit: this.#whyNoQuit.get(processKey(app)) ?? null };
  }

  async #follow(): Promise<void> {
    const { scanner } = this.#host;
    const { signal } = this.#stopping;
    for await (const update of followApps(scanner, INTERVAL_SECS, signal, this.#takeOver())) {
      if (signal.aborted) return;
      const before = JSON.stringify(this.#state);
      const wasWatching = this.#latest !== undefined && this.#latest.report.coverage !== 'none';
      for (const { event, app, hungSince } of update.events) {
        if (event === 'became_hung' || hungSince === null) continue;
        const ending = event === 'process_exited' ? 'exited' : 'recovered';
        if (wasWatching) this.#recordEnd(app, hungSince, ending);
        else this.#recordUnseenEnd(app, hungSince, `Honk was not watching when PID ${app.pid} ${ending}.`);
      }
      this.#latest = update;
      if (update.report.coverage !== 'none') this.#seenAt = Date.now();
      if (update.events.length > 0 || Date.now() - this.#notedAt >= NOTE_EVERY_MS) this.#note(update.tracked);
      if (JSON.stringify(this.#state) !== before) this.#host.publish();
    }
  }

  stop(): void {
    this.#stopping.abort();
    if (this.#latest) this.#note(this.#latest.tracked);
  }

  /** An action on a hung app is checked against this at the click, in case it has come round. */
  requireHung(subject: ProcessRef): HungApp {
    const app = this.#state?.hung.find((each) => isSameProcess(each, subject));
    if (!app) throw new Error(`PID ${subject.pid} is no longer hung, so it was left alone.`);
    return app;
  }

  /** The hangs that an earlier monitor left open, so that a restart does not reset their clocks. */
  #takeOver(): Tracked[] {
    const { seenAt = 0, hangs = [] } = this.#history.notes.read('open hangs', openHangsSchema) ?? {};
    this.#seenAt = seenAt;
    if (Date.now() - seenAt <= LONGEST_ABSENCE_MINUTES * MINUTE_MS) return hangs;
    for (const { app, hungSince } of hangs) {
      this.#recordUnseenEnd(app, hungSince, `PID ${app.pid} was still hung when Honk stopped watching.`);
    }
    this.#note([]);
    return [];
  }

  #note(tracked: Tracked[]): void {
    const hangs = tracked
      .filter(({ hungSince }) => hungSince !== null)
      // A window's title may name a private document, so it is shown and never stored.
      .map(({ app: { title: _title, ...app }, hungSince }) => ({ app, hungSince }));
    this.#notedAt = Date.now();
    // With no hang the note stays the same, and so costs no write.
    this.#history.notes.keep('open hangs', { seenAt: hangs.length > 0 ? this.#seenAt : 0, hangs });
  }

  #recordEnd(app: App, since: number, ending: 'exited' | 'recovered'): void {
    const title = describeHang(app.name, Date.now() - since);
    const trail = ifPossible('read the audit trail', () => readAuditBackTo(since)) ?? [];
    const body = describeEnding(this.#describe(app, since), ending, trail);
    this.#history.addEvent({ time: since, kind: 'hang', title, body }, { pid: app.pid });
  }

  #recordUnseenEnd({ name, pid }: App, since: number, body: string): void {
    const title = describeUnseenHang(name, this.#seenAt - since);
    this.#history.addEvent({ time: since, kind: 'hang', title, body }, { pid });
  }
}
