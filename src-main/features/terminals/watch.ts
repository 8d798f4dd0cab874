import { ownKey, type Section } from '../../contract/monitor/findings.ts';
import type { FeatureState } from '../../contract/monitor/snapshot.ts';
import { findingKey } from '../../contract/terminals/finding-groups.ts';
import { describeUnread } from '../../contract/terminals/headline.ts';
import type { Forecast } from '../../contract/terminals/history.ts';
import type { Usage } from '../../contract/terminals/usage.ts';
import { FAILED_SCANS_TO_ALERT } from '../../core/monitor/alerts/troubles.ts';
import type { Connection } from '../../core/monitor/history/database.ts';
import type { Gauge } from '../../core/monitor/outlets/metrics-text.ts';
import type { Watch, WatchHost } from '../../core/monitor/watch.ts';
import type { Scan } from '../../core/processes/scan.ts';
import { ifPossible } from '../../system/log.ts';
import { conditionsOf, conditionsOfCount, type PoolCount } from './alerts/conditions.ts';
import type { TerminalCondition } from './alerts/events.ts';
import { assess } from './assessment/closer-look.ts';
import { Automation, type AutoReleases } from './automation/automation.ts';
import { describeLowPidsSpared, exceedsAutoKill } from './automation/unattended.ts';
import { CacheFile } from './cache-file.ts';
import { expireSavedPanes } from './close/saved-panes.ts';
import { sectionOf } from './findings/section.ts';
import { describeUsage } from './findings/usage.ts';
import { forecast } from './forecast/forecast.ts';
import { gaugesOf } from './gauges.ts';
import { PoolHistory } from './history/pool-history.ts';

interface Reading {
  usage: Usage;
  autoReleases: AutoReleases;
}

/** The monitor's watch on the pool: its history, forecast and cache, and what is done with nobody watching. */
export class TerminalWatch implements Watch {
  readonly history: PoolHistory;
  readonly #host: WatchHost;
  readonly #automation: Automation;
  readonly #cache = new CacheFile();
  /** From the last scan that worked. */
  #latest: Reading | null = null;
  #forecast: Forecast | null = null;
  #section = sectionOf(null);
  /** Set while scans fail, with the kernel's own count if that can be had. */
  #blind: { count: PoolCount | null } | null = null;
  /** How many scans in a row could not read some process. */
  #scansWithUnread = 0;

  constructor(host: WatchHost) {
    this.history = new PoolHistory(host.history);
    this.#host = host;
    this.#automation = new Automation(host.scanner, {
      mayActOn: (group) => host.mayActOn([...group.map(findingKey), ...group.map(ownKey)]),
      onKill: (result) =>
        host.raise(`auto-kill:${result.attempts[0]?.pid}`, { kind: 'auto-kill', facts: result }),
    });
  }

  pulse(): number {
    return this.#host.scanner.countPtys();
  }

  async review(scan: Scan): Promise<void> {
    const assessment = await assess(scan);
    const usage = describeUsage(assessment);
    this.#latest = { usage, autoReleases: this.#automation.sortOut(assessment, usage) };
    this.#blind = null;
    this.#scansWithUnread = usage.unread_processes.length > 0 ? this.#scansWithUnread + 1 : 0;
  }

  writeSample(db: Connection, time: number): void {
    if (this.#latest) this.history.writeSample(db, time, this.#latest.usage);
  }

  afterSample(time: number): void {
    if (!this.#latest) return;
    const { usage, autoReleases } = this.#latest;
    const intervalSecs = this.#host.settings().pty.scan_interval_secs;
    this.#forecast = forecast(this.history, usage, time, intervalSecs);

    // What a single scan cannot know.
    for (const program of usage.programs) program.usual_peak = this.history.usual.peakOf(program.name, time);
    usage.warnings = this.#host.warnings();

    this.#cache.write(usage, time, intervalSecs, this.#forecast);
    this.#section = sectionOf(usage, {
      isHeeded: (key) => !this.#host.isSnoozed(key) && !autoReleases.handled.has(key),
      describeAutomation: (group) => this.#automation.describe(group, autoReleases),
    });
  }

  async actUnattended(): Promise<boolean> {
    return this.#latest !== null && this.#automation.act(this.#latest.usage, this.#latest.autoReleases);
  }

  async onFailedScan(): Promise<void> {
    this.#automation.noteFailedScan(this.#host.settings().pty);
    const count = await ifPossible('count the pool', () => this.#countPool());
    this.#blind = { count: count ?? null };
  }

  forgetOld(now: number): void {
    this.history.thin(now);
    ifPossible('delete the panes that were saved long ago', () => expireSavedPanes(now));
  }

  section(): Section {
    return this.#section;
  }

  state(): Partial<FeatureState> {
    return { usage: this.#latest?.usage ?? null, forecast: this.#forecast };
  }

  conditions(openKeys: string[]): TerminalCondition[] | null {
    const limits = this.#host.settings().alerts;
    if (this.#blind) return this.#blind.count && conditionsOfCount(this.#blind.count, limits, openKeys);
    if (!this.#latest) return null;

    const { usage, autoReleases } = this.#latest;
    const conditions = conditionsOf(usage, this.#forecast, limits, autoReleases);
    if (this.#scansWithUnread === 0) return conditions;
    const isNews = this.#scansWithUnread >= FAILED_SCANS_TO_ALERT;
    return [
      ...conditions,
      { key: 'trouble:unread', event: isNews ? { kind: 'unread', facts: usage } : null },
    ];
  }

  warnings(): string[] {
    if (!this.#latest) return [];
    const { usage } = this.#latest;
    const threshold = this.#host.settings().pty.auto_kill_threshold;
    const spared = describeLowPidsSpared(usage, (group) => exceedsAutoKill(group, threshold));
    const warnings = [
      describeUnread(usage),
      spared && `Honk ends abandoned agents by itself, but leaves ${spared}.`,
      this.#cache.warning,
    ];
    return warnings.filter((warning) => warning !== null);
  }

  gauges(): Gauge[] {
    return this.#latest ? gaugesOf(this.#latest.usage, this.#forecast) : [];
  }

  async #countPool(): Promise<PoolCount | null> {
    const { scanner } = this.#host;
    if (scanner.readPool) return { pool: await scanner.readPool(), pool_withheld: 0 };
    // Linux's count is the whole machine's, and so says nothing of one mount's limit.
    const usage = this.#latest?.usage;
    if (usage?.pool_limit !== 'system') return null;
    return { pool: { used: scanner.countPtys(), max: usage.pool.max }, pool_withheld: usage.pool_withheld };
  }
}
