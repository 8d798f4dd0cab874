import { EventEmitter } from 'node:events';
import type { Person } from '../../contract/audit/actors.ts';
import {
  EVERYTHING,
  findingsIn,
  isSnoozed,
  keysCoveredBy,
  nameOfSnoozed,
} from '../../contract/monitor/findings.ts';
import { allWarnings, healthOf, INITIAL_SNAPSHOT } from '../../contract/monitor/snapshot.ts';
import type { Alert, Snapshot } from '../../contract/monitor/snapshot.ts';
import type { Plan } from '../../contract/remedies/plan.ts';
import type { LoadedSettings } from '../../contract/settings/settings.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { HOUR_MS } from '../../contract/units.ts';
import { settingsRevision } from '../../settings/load.ts';
import { stateFile } from '../../system/paths.ts';
import { trustedTime } from '../../system/trusted-time.ts';
import type { Feature } from '../feature.ts';
import type { Scanner } from '../processes/scanner.ts';
import { auditRevision } from '../remedies/audit.ts';
import { remediesFinished } from '../remedies/executor.ts';
import { Alerter, type Delivery } from './alerts/alerter.ts';
import { Troubles } from './alerts/troubles.ts';
import { History } from './history/history.ts';
import { scanGauges } from './outlets/metrics-text.ts';
import { Outlets } from './outlets/outlets.ts';
import { ScanLoop } from './scan-loop.ts';
import type { Watch, WatchHost } from './watch.ts';

interface Events {
  snapshot: [Snapshot];
  /** Every alert; `notify` is those that the user wants on the desktop. */
  alert: [Alert];
  notify: [Alert];
  /** The alert with this key is no longer true. */
  withdraw: [string];
  /** The operation of this name now has another answer. */
  outdated: [string];
}

/** The monitor in charge, whether in the app or the daemon: it scans, and hands each scan to every feature. */
export class Monitor extends EventEmitter<Events> {
  snapshot = INITIAL_SNAPSHOT;
  readonly history = new History(stateFile('history'), { mayRepair: true });
  readonly outlets = new Outlets({
    gauges: () => [...scanGauges(this.snapshot), ...this.#watches.flatMap((each) => each.gauges?.() ?? [])],
    onChange: () => this.#publish(),
  });
  readonly #alerter = new Alerter(this.history, {
    deliver: (alert, delivery) => this.#deliver(alert, delivery),
    withdraw: (key) => this.emit('withdraw', key),
  });
  readonly #troubles = new Troubles();
  readonly #scanner: Scanner;
  readonly #watchOf: Map<Feature, Watch>;
  readonly #watches: Watch[];
  readonly #loop: ScanLoop;
  #loaded: LoadedSettings;
  #scannedAt: number | null = null;
  #forgotAt = -Infinity;
  #stopping = false;

  constructor(scanner: Scanner, features: Feature[], { isInApp = false } = {}) {
    super();
    this.#scanner = scanner;
    this.#loaded = scanner.settings();
    this.#watchOf = new Map(features.map((each) => [each, each.watch(this.#hostFor(each, isInApp))]));
    this.#watches = [...this.#watchOf.values()];
    this.#loop = new ScanLoop({
      scan: () => this.#scan(),
      intervalSecs: () => this.#loaded.settings.pty.scan_interval_secs,
      pulse: () => this.#pulse(),
    });
  }

  start(): Promise<void> {
    this.#adopt(this.#loaded);
    for (const watch of this.#watches) watch.start?.();
    return this.#loop.start();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    for (const watch of this.#watches) watch.stop?.();
    await remediesFinished(); // One that is under way still records its outcome.
    await this.#loop.stop();
    await this.outlets.stop();
    this.history.close();
  }

  /** Resolves after a scan that began no earlier than this call. */
  rescan(): Promise<void> {
    return this.#loop.scanNow();
  }

  /** Returns why it will not outlive a restart, or null. */
  async snooze(keys: string[], snoozed: boolean, actor: Person): Promise<string | null> {
    const { snoozes } = this.#alerter;
    const findings = findingsIn(this.snapshot.sections);
    const covered = keys.flatMap((key) => keysCoveredBy(key, findings));
    snoozes.set(covered, snoozed, { actor, subject: nameOfSnoozed(keys, findings) });
    await this.rescan();
    return snoozes.warning;
  }

  /** Throws if a feature has seen something since that speaks against it. */
  async recheck(plan: Plan): Promise<void> {
    for (const watch of this.#watches) await watch.recheck?.(plan);
  }

  /** Lets a feature's operations reach its own watch. */
  find<Wanted extends Watch>(kind: new (host: WatchHost) => Wanted): Wanted {
    const found = this.#watches.find((watch) => watch instanceof kind);
    if (!found) throw new Error(`This monitor has no ${kind.name}.`);
    return found as Wanted;
  }

  #hostFor(feature: Feature, isInApp: boolean): WatchHost {
    const isHeld = (key: string): boolean => isSnoozed(this.#alerter.snoozes.current(), key);
    return {
      scanner: this.#scanner,
      history: this.history,
      isInApp,
      settings: () => this.#loaded.settings,
      isSnoozed: isHeld,
      mayActOn: (keys) =>
        !this.#stopping && this.#loaded.problem === null && ![EVERYTHING, ...keys].some(isHeld),
      warnings: () => allWarnings(this.#ownState()),
      publish: () => this.#publish(),
      outdate: (operation) => this.emit('outdated', operation),
      raise: (key, event, options) => this.#alerter.raise(feature, key, event, options?.isSeen),
      withdraw: (key) => this.emit('withdraw', key),
    };
  }

  /** A reading that changes with any feature's own pulse, an edit of the settings, anyone's remedy, and the end of a snooze. */
  #pulse(): string {
    const pulses = this.#watches.map((watch) => watch.pulse?.());
    const snoozes = Object.keys(this.#alerter.snoozes.current()).length;
    return [...pulses, settingsRevision(), auditRevision(), snoozes].join(' ');
  }

  async #scan(): Promise<void> {
    try {
      await this.#measure();
      const acted: (boolean | undefined)[] = [];
      for (const watch of this.#watches) acted.push(await watch.actUnattended?.());
      // At once, before the machine has hidden what the remedy freed.
      if (acted.includes(true)) await this.#measure();
    } catch (error) {
      this.history.coverage.interrupt();
      this.#troubles.noteScan(errorMessage(error));
      // What failed the scan may keep a good file from being read too.
      const loaded = this.#scanner.settings();
      if (loaded.problem === null) this.#adopt(loaded);
      for (const watch of this.#watches) await watch.onFailedScan?.();
      this.#publish();
    }
    this.outlets.afterScan();
  }

  async #measure(): Promise<void> {
    const scan = await this.#scanner.scan('quick');
    this.#adopt(scan.policy);
    for (const watch of this.#watches) await watch.review?.(scan);

    const time = Date.now();
    this.history.recordScan(time, scan.policy.settings.pty.scan_interval_secs, (db) => {
      for (const watch of this.#watches) watch.writeSample?.(db, time);
    });
    this.#forgetOld();
    this.#troubles.noteScan(null);
    this.#troubles.noteHistory(this.history.warnings);
    this.#alerter.snoozes.keep();

    for (const watch of this.#watches) watch.afterSample?.(time);
    this.#scannedAt = time;
    this.#publish();
  }

  #adopt(loaded: LoadedSettings): void {
    this.#loaded = loaded;
    this.outlets.configure(loaded.settings.integrations);
  }

  #forgetOld(): void {
    if (performance.now() - this.#forgotAt < HOUR_MS) return;
    this.#forgotAt = performance.now();
    const now = trustedTime();
    for (const watch of this.#watches) watch.forgetOld?.(now);
    this.history.forgetOld(now);
  }

  #deliver(alert: Alert, { isSeen, skipsWebhook }: Delivery): void {
    if (!skipsWebhook) this.outlets.post(alert);
    this.emit('alert', alert);
    // An earlier notification about the same thing is now out of date.
    if (isSeen) this.emit('withdraw', alert.key);
    else if (this.#loaded.settings.alerts.notifications) this.emit('notify', alert);
  }

  /** The snapshot, as far as it can be had without the features' findings. */
  #ownState(): Snapshot {
    const { settings, problem, isLastGood = false } = this.#loaded;
    const warnings = [
      this.history.warnings,
      ...this.#watches.map((watch) => watch.warnings?.() ?? []),
      this.#alerter.snoozes.warning ?? [],
      this.outlets.warnings,
    ];
    return {
      ...this.snapshot,
      scanned_at: this.#scannedAt,
      scan_interval_secs: settings.pty.scan_interval_secs,
      error: this.#troubles.scanError,
      settings_problem: problem,
      has_last_good_settings: isLastGood,
      warnings: warnings.flat(),
      snoozed: this.#alerter.snoozes.current(),
      integrations: this.outlets.status,
    };
  }

  #publish(): void {
    const snapshot = { ...this.#ownState(), sections: this.#watches.map((watch) => watch.section()) };
    for (const watch of this.#watches) Object.assign(snapshot, watch.state?.());
    this.snapshot = { ...snapshot, health: healthOf(snapshot) };
    this.emit('snapshot', this.snapshot);
    if (!this.#stopping) this.#reviewAlerts();
  }

  #reviewAlerts(): void {
    for (const [feature, watch] of this.#watchOf) {
      const conditions = watch.conditions(this.#alerter.openKeys(feature));
      if (conditions) this.#alerter.review(feature, conditions);
    }
    this.#alerter.review(this.#troubles, this.#troubles.conditions(this.snapshot));
  }
}
