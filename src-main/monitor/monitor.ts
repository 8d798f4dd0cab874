import { EventEmitter } from 'node:events';
import { errorMessage } from '../contract/display-text.ts';
import type { EndIntent, Ending, Plan } from '../contract/ending.ts';
import { INITIAL_SNAPSHOT, type Alert, type Sample, type Snapshot } from '../contract/snapshot.ts';
import { planEnding } from '../pty/plan.ts';
import type { Scanner } from '../pty/scanner.ts';
import { terminate } from '../pty/terminate.ts';
import { describeUsage } from '../pty/usage.ts';
import { conditionsOf, Episodes, healthOf } from './alerts.ts';

const HOUR_MS = 3_600_000;

export class Monitor extends EventEmitter<{ snapshot: [Snapshot]; alert: [Alert] }> {
  snapshot = INITIAL_SNAPSHOT;
  samples: Sample[] = [];
  readonly #scanner: Scanner;
  readonly #episodes = new Episodes();
  #timer?: NodeJS.Timeout;

  constructor(scanner: Scanner) {
    super();
    this.#scanner = scanner;
  }

  async scan(): Promise<void> {
    try {
      const assessment = await this.#scanner.scan();
      const { settings } = assessment.context;
      const usage = describeUsage(assessment);
      const time = Date.now();
      const pausedUntil = (this.snapshot.paused_until ?? 0) > time ? this.snapshot.paused_until : null;
      this.samples = this.samples.filter((sample) => sample.time > time - HOUR_MS);
      this.samples.push({ time, ...usage.states, unattributed: usage.unattributed_ptys });
      this.#publish({
        usage,
        scanned_at: time,
        scan_interval_secs: settings.pty.scan_interval_secs,
        error: null,
        health: healthOf(usage, settings.alerts),
        paused_until: pausedUntil,
      });
      if (!pausedUntil)
        for (const alert of this.#episodes.update(conditionsOf(usage, settings.alerts)))
          this.emit('alert', alert);
    } catch (error) {
      this.#publish({ error: errorMessage(error), health: 'unknown' });
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.scan(), this.snapshot.scan_interval_secs * 1000);
  }

  pause(paused: boolean): void {
    this.#publish({ paused_until: paused ? Date.now() + HOUR_MS : null });
  }

  async plan(intent: EndIntent): Promise<Plan> {
    return planEnding(await this.#scanner.scan(), intent);
  }

  async end(intent: EndIntent): Promise<Ending> {
    const ending = await terminate(this.#scanner, intent, 'dashboard');
    await this.scan();
    return ending;
  }

  #publish(changes: Partial<Snapshot>): void {
    this.snapshot = { ...this.snapshot, ...changes };
    this.emit('snapshot', this.snapshot);
  }
}
