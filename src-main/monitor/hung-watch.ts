import { describeCause, type HungApp, type HungState } from '../contract/hung/hung.ts';
import type { Activity } from '../contract/monitor/history.ts';
import type { Alert } from '../contract/monitor/snapshot.ts';
import { isSameProcess, processKey, type ProcessRef } from '../contract/processes/process-ref.ts';
import { describeDuration } from '../contract/text/quantities.ts';
import { SECOND_MS } from '../contract/units.ts';
import { followApps, type Update } from '../hung/follow.ts';
import { isIgnored } from '../hung/ignore-list.ts';
import type { Scanner } from '../leaks/scanner.ts';

/** A hang is noticed within seconds, and yet the apps are not woken all the time. */
const INTERVAL_SECS = 3;

interface Outlets {
  ignoreList(): string[];
  onChange(): void;
  onAlert(alert: Alert): void;
  onEpisodeEnd(key: string, episode: Activity): void;
}

/** The monitor's watch on hung apps. It only advises: nothing here ends a process. */
export class HungWatch {
  readonly #outlets: Outlets;
  readonly #stopping = new AbortController();
  #latest?: Update;

  constructor(outlets: Outlets) {
    this.#outlets = outlets;
  }

  /** Null until the first report. */
  get state(): HungState | null {
    if (!this.#latest) return null;
    const { report, tracked } = this.#latest;
    const hung = tracked.flatMap(({ app, hungSince: since }) =>
      since === null || report.coverage === 'none'
        ? []
        : [{ ...app, since, ignored: isIgnored(app, this.#outlets.ignoreList()) }],
    );
    const watched = report.apps.filter(({ responding }) => responding !== null).length;
    return { coverage: report.coverage, coverage_detail: report.coverage_detail, watched, hung };
  }

  async run(scanner: Scanner): Promise<void> {
    for await (const update of followApps(scanner, INTERVAL_SECS, this.#stopping.signal)) {
      const before = JSON.stringify(this.state);
      this.#latest = update;
      for (const event of update.events) this.#announce(event);
      if (JSON.stringify(this.state) !== before) this.#outlets.onChange();
    }
  }

  stop(): void {
    this.#stopping.abort();
  }

  /** An action on a hung app is checked against this at the click, in case it has come round. */
  requireHung(subject: ProcessRef): HungApp {
    const app = this.state?.hung.find((each) => isSameProcess(each, subject));
    if (!app) throw new Error(`PID ${subject.pid} is no longer hung, so it was left alone.`);
    return app;
  }

  #announce({ event, app, hungSince }: Update['events'][number]): void {
    const key = `hung:${processKey(app)}`;
    if (hungSince === null) return;
    if (event !== 'became_hung') {
      const hungSecs = (Date.now() - hungSince) / SECOND_MS;
      const title = `${app.name} hung for ${describeDuration(hungSecs)}`;
      const ending = event === 'process_exited' ? 'exited' : 'recovered';
      const body = `PID ${app.pid} then ${ending}.`;
      this.#outlets.onEpisodeEnd(key, { time: hungSince, kind: 'hang', title, body });
    } else if (app.cause !== 'debugger' && !isIgnored(app, this.#outlets.ignoreList())) {
      const body = `${describeCause(app) || 'It may recover by itself.'} Open Honk to quit or diagnose it.`;
      this.#outlets.onAlert({
        key,
        level: 'warning',
        title: `${app.name} is not responding`,
        body,
        view: 'hung',
      });
    }
  }
}
