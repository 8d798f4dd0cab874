import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { worrying } from '../../contract/hung/hung.ts';
import {
  EVERYTHING,
  INITIAL_SNAPSHOT,
  type Alert,
  type Health,
  type Snapshot,
} from '../../contract/monitor/snapshot.ts';
import type { LoadedSettings, Settings } from '../../contract/settings/settings.ts';
import type { SessionNotice, TaskSummary } from '../../contract/tasks/tasks.ts';
import { waitingTasks } from '../../contract/tasks/waiting.ts';
import { describeUnread } from '../../contract/terminals/blind-spots.ts';
import { findingKey, keysCoveredBy, ownKey } from '../../contract/terminals/finding-groups.ts';
import type { FindingReport, Usage } from '../../contract/terminals/usage.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { HOUR_MS } from '../../contract/units.ts';
import { hangConditions } from '../../features/hung/alerts.ts';
import { HungWatch } from '../../features/hung/watch.ts';
import {
  autoKillAlert,
  conditionsOf,
  conditionsOfCount,
  healthOf,
  type PoolCount,
} from '../../features/terminals/alerts/conditions.ts';
import { Automation, type Standing } from '../../features/terminals/automation/automation.ts';
import { describeLowPidsSpared, exceedsAutoKill } from '../../features/terminals/automation/unattended.ts';
import { CacheFile } from '../../features/terminals/cache-file.ts';
import { expireSavedPanes } from '../../features/terminals/close/saved-panes.ts';
import { describeUsage } from '../../features/terminals/findings/usage.ts';
import { forecast } from '../../features/terminals/forecast/forecast.ts';
import { settingsRevision } from '../../settings/load.ts';
import { ifPossible, logFailure } from '../../system/log.ts';
import { stateFile } from '../../system/paths.ts';
import { trustedTime } from '../../system/trusted-time.ts';
import type { Scanner } from '../processes/scanner.ts';
import { auditRevision } from '../remedies/audit.ts';
import { remediesFinished } from '../remedies/executor.ts';
import { Alerter, type Outlets } from './alerts/alerter.ts';
import { describeBrokenSettings, Troubles } from './alerts/troubles.ts';
import { History } from './history/history.ts';
import { Integrations } from './outlets/outlets.ts';
import { ScanLoop } from './scan-loop.ts';

interface Events {
  snapshot: [Snapshot];
  /** Every alert; `notify` is those that the user wants on the desktop. */
  alert: [Alert];
  notify: [Alert];
  /** The alert with this key is no longer true. */
  withdraw: [string];
}

/** The monitor in charge, whether in the app or the daemon: it scans, and feeds everything else. */
export class Monitor extends EventEmitter<Events> {
  snapshot = INITIAL_SNAPSHOT;
  readonly history = new History(stateFile('history'), { mayRepair: true });
  readonly integrations = new Integrations({
    snapshot: () => this.snapshot,
    onChange: () => this.#publish({}),
  });
  readonly hung = new HungWatch(this.history, {
    ignoreList: () => this.settings.hung.ignore,
    onChange: () => this.#publish({}),
  });
  readonly #alerter = new Alerter(this.history, {
    deliver: (alert, manner) => this.#deliver(alert, manner),
    withdraw: (key) => this.emit('withdraw', key),
  });
  readonly #troubles = new Troubles();
  readonly #cache = new CacheFile();
  readonly #scanner: Scanner;
  readonly #automation: Automation;
  readonly #loop: ScanLoop;
  #loaded: LoadedSettings;
  #poolHealth: Health = 'unknown';
  #forgotAt = -Infinity;
  #stopping = false;

  constructor(scanner: Scanner) {
    super();
    this.#scanner = scanner;
    this.#loaded = scanner.settings();
    this.#automation = new Automation(scanner, {
      mayActOn: (group) => this.#mayActOn(group),
      onKill: (result) => this.#alerter.raise(autoKillAlert(result)),
    });
    this.#loop = new ScanLoop({
      scan: () => this.#scan(),
      intervalSecs: () => this.settings.pty.scan_interval_secs,
      pulse: () => this.#pulse(),
    });
  }

  get settings(): Settings {
    return this.#loaded.settings;
  }

  start(): Promise<void> {
    this.#adopt(this.#loaded);
    void this.hung.run(this.#scanner);
    return this.#loop.start();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    this.hung.stop();
    await remediesFinished(); // One that is under way still records its outcome.
    await this.#loop.stop();
    await this.integrations.stop();
    this.history.close();
  }

  /** Resolves after a scan that began no earlier than this call. */
  rescan(): Promise<void> {
    return this.#loop.scanNow();
  }

  /** Returns why it will not outlive a restart, or null. */
  async snooze(keys: string[], snoozed: boolean): Promise<string | null> {
    const { snoozes } = this.#alerter;
    const findings = this.snapshot.usage?.suspected_leaks ?? [];
    snoozes.set(
      keys.flatMap((key) => keysCoveredBy(key, findings)),
      snoozed,
    );
    await this.rescan();
    return snoozes.warning;
  }

  /** Passes on what the session host says of a task. */
  announce(notice: SessionNotice): void {
    if (!this.#stopping) this.#alerter.announce(notice);
  }

  /** Takes every task, as read after the latest notice. */
  withdrawUntrue(tasks: TaskSummary[]): void {
    this.#alerter.withdrawUntrue(tasks);
  }

  countWaiting(tasks: TaskSummary[]): void {
    const waiting = waitingTasks(tasks);
    if (!isDeepStrictEqual(waiting, this.snapshot.waiting)) this.#publish({ waiting });
  }

  /** It moves with the pool, an edit of the settings, anyone's remedy, and the end of a snooze. */
  #pulse(): string {
    const snoozes = Object.keys(this.#alerter.snoozes.current()).length;
    return [this.#scanner.countPtys(), settingsRevision(), auditRevision(), snoozes].join(' ');
  }

  async #scan(): Promise<void> {
    try {
      const { usage, standing } = await this.#measure();
      const hasActed = await this.#automation.act(usage, standing);
      // At once, before a fast leaker has hidden what the remedy freed.
      if (hasActed) await this.#measure();
    } catch (error) {
      this.#automation.noteFailedScan(this.settings.pty);
      this.history.coverage.interrupt();
      this.#troubles.noteScan(errorMessage(error));
      // What failed the scan may keep a good file from being read too.
      const loaded = this.#scanner.settings();
      if (loaded.problem === null) this.#adopt(loaded);
      this.#poolHealth = 'unknown';
      this.#publish({});
      await this.#alertOnCount();
    }
  }

  /** The pool can run dry while scans fail. */
  async #alertOnCount(): Promise<void> {
    try {
      const count = await this.#countPool();
      if (count && !this.#stopping) {
        this.#alerter.reviewInPart(conditionsOfCount(count, this.settings.alerts));
      }
    } catch (error) {
      logFailure('could not count the pool', error);
    }
  }

  async #countPool(): Promise<PoolCount | null> {
    if (this.#scanner.readPool) return { pool: await this.#scanner.readPool(), pool_withheld: 0 };
    // Linux's count is the whole machine's, and so says nothing of one mount's limit.
    const { usage } = this.snapshot;
    if (usage?.pool_limit !== 'system') return null;
    const pool = { used: this.#scanner.countPtys(), max: usage.pool.max };
    return { pool, pool_withheld: usage.pool_withheld };
  }

  async #measure(): Promise<{ usage: Usage; standing: Standing }> {
    const assessment = await this.#scanner.scan('quick');
    const usage = describeUsage(assessment);
    const standing = this.#automation.standingOf(assessment, usage);
    this.#troubles.noteScan(null);
    this.#troubles.noteUnread(describeUnread(usage));
    this.#adopt(assessment.policy);
    this.#feed(usage, standing);
    return { usage, standing };
  }

  #adopt(loaded: LoadedSettings): void {
    this.#loaded = loaded;
    this.integrations.configure(loaded.settings.integrations);
  }

  #feed(scanned: Usage, { inHand, triedInVain }: Standing): void {
    const { alerts, pty } = this.settings;
    const time = Date.now();
    this.history.record(time, scanned, pty.scan_interval_secs);
    this.#forgetTheOld();
    this.#troubles.noteHistory(this.history.warnings);
    this.#alerter.snoozes.keep();
    const outlook = forecast(this.history, scanned, time, pty.scan_interval_secs);
    const usage = this.#withOwnKnowledge(scanned, time);
    this.#cache.write(usage, time, pty.scan_interval_secs, outlook);

    const snoozed = this.#alerter.snoozes.current();
    const heeded = usage.suspected_leaks.filter(
      (each) => !snoozed[findingKey(each)] && !inHand.has(findingKey(each)),
    );
    this.#poolHealth = healthOf({ ...usage, suspected_leaks: heeded }, alerts);
    this.#publish({ usage, forecast: outlook, scanned_at: time, scan_interval_secs: pty.scan_interval_secs });
    const conditions = conditionsOf(usage, outlook, alerts, triedInVain);
    this.#alerter.review('usage', conditions, inHand);
  }

  #forgetTheOld(): void {
    if (performance.now() - this.#forgotAt < HOUR_MS) return;
    this.#forgotAt = performance.now();
    const now = trustedTime();
    this.history.thin(now);
    ifPossible('delete the panes that were saved long ago', () => expireSavedPanes(now));
  }

  /** What a single scan cannot know. Its warnings are worded anew, since the monitor has more to say of the settings. */
  #withOwnKnowledge(scanned: Usage, time: number): Usage {
    const programs = scanned.programs.map((program) => ({
      ...program,
      usual_peak: this.history.usual.peakOf(program.name, time),
    }));
    const { auto_kill_threshold: threshold } = this.settings.pty;
    const spared = describeLowPidsSpared(scanned, (group) => exceedsAutoKill(group, threshold));
    const warnings = [
      describeBrokenSettings(this.#loaded) ?? [],
      describeUnread(scanned) ?? [],
      spared === null ? [] : `Auto-kill leaves ${spared}.`,
      this.history.warnings,
      this.#alerter.snoozes.warning ?? [],
      this.#cache.warning ?? [],
      this.integrations.warnings,
    ];
    return { ...scanned, programs, warnings: warnings.flat() };
  }

  #mayActOn(group: FindingReport[]): boolean {
    const snoozed = this.#alerter.snoozes.current();
    const keys = [EVERYTHING, ...group.map(findingKey), ...group.map(ownKey)];
    return !this.#stopping && this.#loaded.problem === null && !keys.some((key) => snoozed[key]);
  }

  #deliver(alert: Alert, { isSeen, skipsWebhook }: Parameters<Outlets['deliver']>[1]): void {
    if (!skipsWebhook) this.integrations.post(alert);
    this.emit('alert', alert);
    // An earlier notification about the same thing is now out of date.
    if (isSeen) this.emit('withdraw', alert.key);
    else if (this.settings.alerts.notifications) this.emit('notify', alert);
  }

  #publish(changes: Partial<Snapshot>): void {
    const hung = this.hung.state;
    const { problem } = this.#loaded;
    const needsAttention = worrying(hung).length > 0 || problem !== null;
    this.snapshot = {
      ...this.snapshot,
      ...changes,
      error: this.#troubles.scanError,
      settings_problem: problem,
      health: this.#poolHealth === 'ok' && needsAttention ? 'attention' : this.#poolHealth,
      hung,
      snoozed: this.#alerter.snoozes.current(),
      integrations: this.integrations.status,
    };
    this.emit('snapshot', this.snapshot);
    if (!this.#stopping) this.#reviewBesideUsage();
  }

  #reviewBesideUsage(): void {
    const { hung, integrations } = this.snapshot;
    // With no coverage nothing is known of a hang, not even that it has ended.
    if (hung && hung.coverage !== 'none') this.#alerter.review('hangs', hangConditions(hung));
    this.#alerter.review('troubles', this.#troubles.conditions(this.#loaded, integrations));
  }
}
