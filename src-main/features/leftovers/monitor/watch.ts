import type { Leftovers } from '../../../contract/leftovers/leftovers.ts';
import type { Section } from '../../../contract/monitor/findings.ts';
import type { FeatureState } from '../../../contract/monitor/snapshot.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import type { Condition } from '../../../core/monitor/alerts/episodes.ts';
import type { Connection } from '../../../core/monitor/history/database.ts';
import type { Gauge } from '../../../core/monitor/outlets/metrics-text.ts';
import type { Watch, WatchHost } from '../../../core/monitor/watch.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { CpuMeter } from '../cpu-meter.ts';
import { bearWitness } from '../origins/witness.ts';
import { report } from '../report.ts';
import { survey, type Survey, type Terminals } from '../survey.ts';
import { Alarms, titlesOf } from './alerts.ts';
import { AutoCleaner } from './auto-clean.ts';
import { gaugesOf } from './gauges.ts';
import { MemoryHistory } from './history.ts';
import { sectionOf } from './section.ts';
import { addTitles, type TitleOfTask } from './titles.ts';

/** The monitor's watch on agents and what they leave. */
export class LeftoverWatch implements Watch {
  readonly #terminals: Terminals;
  readonly #titleOf: TitleOfTask;
  readonly #history: MemoryHistory;
  readonly #cleaner: AutoCleaner;
  readonly #alarms = new Alarms();
  readonly #cpu = new CpuMeter();
  /** From the last scan that worked. */
  #latest: Leftovers | null = null;
  #conditions: Condition[] | null = null;
  #section = sectionOf(null, []);
  #warning: string | null = null;

  constructor(host: WatchHost, terminals: Terminals, titleOf: TitleOfTask) {
    this.#titleOf = titleOf;
    this.#terminals = terminals;
    this.#history = new MemoryHistory(host.history);
    this.#cleaner = new AutoCleaner(host, terminals);
  }

  async review(scan: Scan): Promise<void> {
    const found = await survey(scan, this.#terminals);
    await this.#witness(found);
    this.#cleaner.note(found.trees);
    const subjects = [...found.treeOf.keys(), ...[...found.agents.values()].flat()];
    const latest = await report(found, this.#cpu.look(subjects, performance.now()));
    await addTitles(latest, found, this.#titleOf);
    this.#latest = latest;
    this.#conditions = this.#alarms.review(this.#latest, performance.now());
    this.#section = sectionOf(this.#latest, titlesOf(this.#conditions), this.#cleaner.describe());
  }

  writeSample(db: Connection, time: number): void {
    if (this.#latest) this.#history.writeSample(db, time, this.#latest);
  }

  actUnattended(): Promise<boolean> {
    return this.#cleaner.act();
  }

  async onFailedScan(): Promise<void> {
    this.#cleaner.note([]);
  }

  forgetOld(now: number): void {
    this.#history.thin(now);
  }

  section(): Section {
    return this.#section;
  }

  state(): Partial<FeatureState> {
    return { leftovers: this.#latest };
  }

  conditions(): Condition[] | null {
    return this.#conditions;
  }

  warnings(): string[] {
    return this.#warning ? [this.#warning] : [];
  }

  gauges(): Gauge[] {
    return this.#latest ? gaugesOf(this.#latest) : [];
  }

  async #witness(found: Survey): Promise<void> {
    try {
      await bearWitness('seenByMonitor', found, found);
      this.#warning = null;
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code ?? errorMessage(error);
      this.#warning = `What runs under each agent cannot be written down (${cause}), so Honk may miss what one leaves.`;
    }
  }
}
