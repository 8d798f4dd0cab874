import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { worrying } from '../contract/hung/hung.ts';
import { findingKey, type FindingGroup } from '../contract/leaks/finding-groups.ts';
import type { FindingReport, Usage } from '../contract/leaks/usage.ts';
import {
  EVERYTHING,
  INITIAL_SNAPSHOT,
  type Alert,
  type Health,
  type Snapshot,
} from '../contract/monitor/snapshot.ts';
import { waitingTasks } from '../contract/monitor/tasks.ts';
import type { SessionNotice, TaskSummary } from '../contract/sessions/tasks.ts';
import type { Settings } from '../contract/settings/settings.ts';
import { errorMessage } from '../contract/text/display-text.ts';
import type { Scanner } from '../leaks/scanner.ts';
import { remediesFinished } from '../remedies/executor.ts';
import { settingsRevision } from '../settings/load.ts';
import { stateFile } from '../settings/paths.ts';
import { autoKillAlert, conditionsOf, healthOf } from './alerts/conditions.ts';
import { Episodes } from './alerts/episodes.ts';
import { Snoozes } from './alerts/snoozes.ts';
import { TaskAlerts } from './alerts/task-alerts.ts';
import { AutoReleaser } from './auto-release.ts';
import { CacheFile } from './cache-file.ts';
import { forecast } from './forecast/forecast.ts';
import { History } from './history/history.ts';
import { HungWatch } from './hung-watch.ts';
import { Integrations } from './integrations/integrations.ts';
import { ScanLoop } from './scan-loop.ts';
import { exceedsAutoKill, UnattendedCleaner, type Criterion } from './unattended.ts';
import { describeUsage } from './usage.ts';

interface Events {
  snapshot: [Snapshot];
  /** Every alert; `notify` is those that the user wants on the desktop. */
  alert: [Alert];
  notify: [Alert];
  /** The alert with this key is no longer true. */
  withdraw: [string];
}

/** Where auto-release stands with the findings that it is for, by their keys. */
interface Standing {
  /** It is seeing to these, so they need no alert and no auto-kill. */
  inHand: Set<string>;
  triedInVain: Set<string>;
}

/** The monitor in charge, whether in the app or the daemon: it scans, and feeds everything else. */
export class Monitor extends EventEmitter<Events> {
  snapshot = INITIAL_SNAPSHOT;
  settings: Settings;
  readonly history = new History(stateFile('history'), { mayRepair: true });
  readonly #loop: ScanLoop;
  readonly #scanner: Scanner;
  readonly #cleaner: UnattendedCleaner;
  readonly #releaser: AutoReleaser;
  readonly #snoozes = new Snoozes(this.history);
  readonly #episodes = new Episodes((key) => this.emit('withdraw', key));
  readonly #taskAlerts = new TaskAlerts();
  readonly #cache = new CacheFile();
  readonly integrations = new Integrations({
    snapshot: () => this.snapshot,
    onChange: () => this.#publish({}),
  });
  #stopping = false;
  #poolHealth: Health = 'unknown';
  readonly hung = new HungWatch({
    ignoreList: () => this.settings.hung.ignore,
    onChange: () => this.#publish({}),
    onAlert: (alert) => {
      if (!this.#snoozes.current()[EVERYTHING]) this.#raise(alert);
    },
    onEpisodeEnd: (key, episode) => {
      this.history.addEvent(episode);
      this.emit('withdraw', key);
    },
  });

  constructor(scanner: Scanner) {
    super();
    this.#scanner = scanner;
    this.settings = scanner.settings().settings;
    this.#cleaner = new UnattendedCleaner(scanner, 'auto-kill');
    this.#releaser = new AutoReleaser(scanner);
    this.#loop = new ScanLoop({
      scan: () => this.#scan(),
      intervalSecs: () => this.settings.pty.scan_interval_secs,
      pulse: () => `${scanner.countPtys()} ${settingsRevision()}`,
    });
  }

  start(): Promise<void> {
    this.integrations.configure(this.settings.integrations);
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

  async snooze(key: string, snoozed: boolean): Promise<void> {
    this.#snoozes.set(key, snoozed);
    await this.rescan();
  }

  /** Passes on what the session host says of a task. */
  announce(notice: SessionNotice): void {
    if (this.#stopping || this.#snoozes.current()[EVERYTHING]) return;
    this.#raise(this.#taskAlerts.open(notice), { isSeen: notice.is_seen });
  }

  /** Takes every task, as read after the latest notice. */
  withdrawUntrue(tasks: TaskSummary[]): void {
    for (const key of this.#taskAlerts.closeUntrue(tasks)) this.emit('withdraw', key);
  }

  countWaiting(tasks: TaskSummary[]): void {
    const waiting = waitingTasks(tasks);
    if (!isDeepStrictEqual(waiting, this.snapshot.waiting)) this.#publish({ waiting });
  }

  async #scan(): Promise<void> {
    try {
      const assessment = await this.#scanner.scan('quick');
      this.settings = assessment.policy.settings;
      const usage = describeUsage(assessment);
      const toRelease = this.#releaser.candidates(assessment, usage);
      const standing = this.#standingOf(toRelease);
      this.#feed(usage, standing);
      await this.#autoRelease(toRelease, usage);
      await this.#autoKill(usage, standing.inHand);
    } catch (error) {
      this.#cleaner.note(null, this.settings.pty);
      this.#poolHealth = 'unknown';
      this.#publish({ error: errorMessage(error) });
    }
  }

  #standingOf(toRelease: FindingGroup[]): Standing {
    const standing: Standing = { inHand: new Set(), triedInVain: new Set() };
    for (const group of toRelease) {
      if (this.#releaser.hasFailed(group)) standing.triedInVain.add(findingKey(group.lead));
      else if (this.#mayActOn(group.members)) standing.inHand.add(findingKey(group.lead));
    }
    return standing;
  }

  #feed(scanned: Usage, { inHand, triedInVain }: Standing): void {
    const { pty, alerts, integrations } = this.settings;
    const time = Date.now();
    this.integrations.configure(integrations);
    this.history.record(time, scanned);
    const outlook = forecast(this.history, scanned, time, pty.scan_interval_secs);
    const troubles = [this.#cache.warning ?? [], this.integrations.warnings].flat();
    const usage = { ...scanned, warnings: [...scanned.warnings, ...this.history.warnings, ...troubles] };
    this.#cache.write(usage, time, pty.scan_interval_secs, outlook);

    const snoozed = this.#snoozes.current();
    const heeded = {
      ...usage,
      suspected_leaks: usage.suspected_leaks.filter(
        (each) => !snoozed[findingKey(each)] && !inHand.has(findingKey(each)),
      ),
    };
    this.#poolHealth = healthOf(heeded, alerts);
    this.#publish({
      usage,
      forecast: outlook,
      scanned_at: time,
      scan_interval_secs: pty.scan_interval_secs,
      error: null,
      snoozed,
    });
    if (snoozed[EVERYTHING]) return;
    const conditions = conditionsOf(usage, outlook, alerts, triedInVain).filter(
      ({ key }) => !snoozed[key] && !inHand.has(key),
    );
    for (const alert of this.#episodes.update(conditions)) this.#raise(alert);
  }

  async #autoRelease(groups: FindingGroup[], usage: Usage): Promise<void> {
    for (const group of groups) {
      if (this.#releaser.isDue(group, usage) && this.#mayActOn(group.members)) {
        await this.#releaser.release(group);
      }
    }
  }

  async #autoKill(usage: Usage, inHand: Set<string>): Promise<void> {
    this.#cleaner.note(usage, this.settings.pty);
    const criterion: Criterion = (group) => {
      if (!this.#mayActOn(group) || group.some((each) => inHand.has(findingKey(each)))) return false;
      return exceedsAutoKill(group, this.#scanner.settings().settings.pty.auto_kill_threshold);
    };
    for await (const result of this.#cleaner.clean(usage, criterion)) this.#raise(autoKillAlert(result));
  }

  /** Asked afresh before each remedy, so that snoozing or quitting stops them at once. */
  #mayActOn(group: FindingReport[]): boolean {
    const snoozed = this.#snoozes.current();
    return !this.#stopping && !snoozed[EVERYTHING] && !group.some((each) => snoozed[findingKey(each)]);
  }

  #raise(alert: Alert, { isSeen = false } = {}): void {
    const { alerts } = this.settings;
    this.history.addEvent({ time: Date.now(), kind: 'alert', title: alert.title, body: alert.body });
    this.integrations.post(alert);
    this.emit('alert', alert);
    // An earlier notification about the same thing is now out of date.
    if (isSeen) this.emit('withdraw', alert.key);
    else if (alerts.notifications) this.emit('notify', alert);
  }

  #publish(changes: Partial<Snapshot>): void {
    const hung = this.hung.state;
    const health = this.#poolHealth === 'ok' && worrying(hung).length > 0 ? 'attention' : this.#poolHealth;
    this.snapshot = { ...this.snapshot, ...changes, hung, health, integrations: this.integrations.status };
    this.emit('snapshot', this.snapshot);
  }
}
