import type { IntegrationsStatus } from '../../../contract/monitor/integrations.ts';
import { SETTINGS_BROKEN } from '../../../contract/monitor/wording.ts';
import type { LoadedSettings } from '../../../contract/settings/settings.ts';
import { HOUR_MS } from '../../../contract/units.ts';
import type { Condition } from './episodes.ts';

/** One failed scan may be a passing shortage of descriptors, and the next one mends it. */
const FAILED_SCANS_TO_ALERT = 2;
/** On a disk that is nearly full, writes fail and work by turns. That is one episode. */
const HISTORY_SETTLES_MS = HOUR_MS;

const ENDINGS = {
  scan: 'Honk can scan again',
  unread: 'Honk can read every process again',
  settings: 'The settings file is no longer broken',
  history: 'Honk’s history is being written again',
  webhook: 'Alerts are no longer failing to reach the webhook',
  metrics: 'Honk no longer fails to serve its metrics',
};

/** The ways in which Honk is failing at its own job. */
export class Troubles {
  /** Why the latest scan failed, if it did. */
  scanError: string | null = null;
  #failedScans = 0;
  #unread = { warning: null as string | null, scans: 0 };
  #history = { warnings: '', lastWarnedAt: -Infinity };

  noteScan(error: string | null): void {
    this.scanError = error;
    this.#failedScans = error === null ? 0 : this.#failedScans + 1;
  }

  /** Takes the warning about processes that a scan could not read, if it has one. */
  noteUnread(warning: string | null): void {
    this.#unread = { warning, scans: warning === null ? 0 : this.#unread.scans + 1 };
  }

  noteHistory(warnings: string[]): void {
    this.#history.warnings = warnings.join(' ');
    if (warnings.length > 0) this.#history.lastWarnedAt = performance.now();
  }

  conditions(settings: LoadedSettings, { webhook, metrics }: IntegrationsStatus): Condition[] {
    const isBlind = this.#failedScans >= FAILED_SCANS_TO_ALERT;
    const isHistoryShaky = performance.now() - this.#history.lastWarnedAt < HISTORY_SETTLES_MS;
    // A test that fails says so where it was asked for.
    const missesAlerts = webhook.waiting + webhook.lost > 0;
    // Whoever reads the webhook or the metrics sees for themselves that they have stopped.
    const ofOutlet = { view: 'settings', skipsWebhook: true } as const;
    return [
      ...trouble('scan', 'Honk cannot scan, so it sees no leaks', this.scanError, { triggers: isBlind }),
      ...trouble('unread', 'Honk cannot be sure what has leaked', this.#unread.warning, {
        triggers: this.#unread.scans >= FAILED_SCANS_TO_ALERT,
      }),
      ...trouble('settings', SETTINGS_BROKEN, describeBrokenSettings(settings), { view: 'settings' }),
      ...trouble('history', 'Honk’s history is incomplete', isHistoryShaky ? this.#history.warnings : null),
      ...trouble(
        'webhook',
        'Alerts are not reaching the webhook',
        missesAlerts ? webhook.problem : null,
        ofOutlet,
      ),
      ...trouble('metrics', 'Honk cannot serve its metrics', metrics.problem, ofOutlet),
    ];
  }
}

/** An empty body only keeps an episode open. */
function trouble(
  name: keyof typeof ENDINGS,
  title: string,
  body: string | null,
  rest: Partial<Condition> = {},
): Condition[] {
  if (body === null) return [];
  return [
    {
      key: `trouble:${name}`,
      level: 'warning',
      title,
      body,
      ending: ENDINGS[name],
      triggers: body !== '',
      ...rest,
    },
  ];
}

/** Null when the file is good. */
export function describeBrokenSettings({ problem, isLastGood }: LoadedSettings): string | null {
  if (problem === null) return null;
  const meanwhile = isLastGood
    ? 'Notifications, the webhook and metrics keep their last good settings.'
    : 'Honk knows no earlier settings, so it watches with the defaults, and has no webhook or metrics.';
  return `Fix the settings file, ${problem}. Until then, auto-kill and auto-release are suspended, and nothing will be ended or released. They go on as soon as it is fixed. ${meanwhile}`;
}
