import { describeBrokenSettings, SETTINGS_BROKEN } from '../../../contract/monitor/snapshot.ts';
import type { Snapshot } from '../../../contract/monitor/snapshot.ts';
import { HOUR_MS } from '../../../contract/units.ts';
import type { Topic } from './alerter.ts';
import type { Condition, EventWords } from './episodes.ts';

/** One failed scan may be a passing shortage of descriptors, and the next one mends it. */
export const FAILED_SCANS_TO_ALERT = 2;
/** On a disk that is nearly full, writes fail and work by turns. That is one episode. */
const HISTORY_SETTLES_MS = HOUR_MS;

const IN_SETTINGS = { destination: { view: 'settings' } } as const;
/** Whoever reads the webhook or the metrics sees for themselves that they have stopped. */
const OF_OUTLET = { ...IN_SETTINGS, skipsWebhook: true };

function trouble(title: string, ending: string, rest = {}): (facts: { cause: string }) => EventWords {
  return ({ cause }) => ({ title, body: cause, ending, ...rest });
}

const EVENTS = {
  scan: trouble('Honk cannot scan, so it sees no leaks', 'Honk can scan again'),
  settings: trouble(SETTINGS_BROKEN, 'The settings file is no longer broken', IN_SETTINGS),
  history: trouble('Honk’s history is incomplete', 'Honk’s history is being written again'),
  webhook: trouble(
    'Alerts are not reaching the webhook',
    'Alerts are no longer failing to reach the webhook',
    OF_OUTLET,
  ),
  metrics: trouble('Honk cannot serve its metrics', 'Honk no longer fails to serve its metrics', OF_OUTLET),
};

/** The ways in which Honk is failing at its own job. */
export class Troubles implements Topic {
  readonly id = 'troubles';
  readonly events = EVENTS;
  /** Why the latest scan failed, if it did. */
  scanError: string | null = null;
  #failedScans = 0;
  #history = { warnings: '', lastWarnedAt: -Infinity };

  noteScan(error: string | null): void {
    this.scanError = error;
    this.#failedScans = error === null ? 0 : this.#failedScans + 1;
  }

  noteHistory(warnings: string[]): void {
    this.#history.warnings = warnings.join(' ');
    if (warnings.length > 0) this.#history.lastWarnedAt = performance.now();
  }

  conditions(snapshot: Snapshot): Condition[] {
    const { webhook, metrics } = snapshot.integrations;
    const { warnings, lastWarnedAt } = this.#history;
    const isHistoryShaky = performance.now() - lastWarnedAt < HISTORY_SETTLES_MS;
    // A test that fails says so where it was asked for.
    const missesAlerts = webhook.waiting + webhook.lost > 0;
    return [
      ...conditionOf('scan', this.scanError, this.#failedScans >= FAILED_SCANS_TO_ALERT),
      ...conditionOf('settings', describeBrokenSettings(snapshot)),
      ...conditionOf('history', isHistoryShaky ? warnings : null, warnings !== ''),
      ...conditionOf('webhook', missesAlerts ? webhook.problem : null),
      ...conditionOf('metrics', metrics.problem),
    ];
  }
}

function conditionOf(kind: keyof typeof EVENTS, cause: string | null, isNews = true): Condition[] {
  if (cause === null) return [];
  return [{ key: `trouble:${kind}`, event: isNews ? { kind, facts: { cause } } : null }];
}
