import type { HungState } from '../hung/hung.ts';
import type { Leftovers } from '../leftovers/leftovers.ts';
import { DEFAULTS } from '../settings/settings.ts';
import type { Forecast } from '../terminals/history.ts';
import type { Usage } from '../terminals/usage.ts';
import type { Destination, Health, Section, Snoozed } from './findings.ts';
import { INTEGRATIONS_OFF, type IntegrationsStatus } from './integrations.ts';

/** What each feature's own views need, beside its findings. */
export interface FeatureState {
  /** From the last scan that worked; null until one has. */
  usage: Usage | null;
  forecast: Forecast | null;
  leftovers: Leftovers | null;
  hung: HungState | null;
}

/** All that the monitor knows now. */
export interface Snapshot extends FeatureState {
  sections: Section[];
  scanned_at: number | null;
  scan_interval_secs: number;
  /** Why the latest scan failed, if it did. */
  error: string | null;
  /** What is wrong with the settings file, if anything. */
  settings_problem: string | null;
  /** With a problem, the monitor goes by the settings from before it, and not by the defaults. */
  has_last_good_settings: boolean;
  /** What else keeps Honk from doing all of its job. */
  warnings: string[];
  health: Health;
  snoozed: Snoozed;
  integrations: IntegrationsStatus;
  /** Set while the desktop refuses notifications. Only the app knows. */
  notification_trouble?: NotificationTrouble | null;
}

export interface NotificationTrouble {
  advice: string;
  /** The titles of the alerts that were refused and have not been withdrawn, oldest first. */
  missed: string[];
}

export interface Alert {
  key: string;
  level: 'warning' | 'critical';
  title: string;
  body: string;
  /** What to run, for a reader who has no notification to click. */
  command?: string;
  /** Left out, a click leads to the finding that lists its key, or else to Overview. */
  destination?: Destination;
}

export const INITIAL_SNAPSHOT: Snapshot = {
  usage: null,
  scanned_at: null,
  scan_interval_secs: DEFAULTS.scan_interval_secs,
  error: null,
  settings_problem: null,
  health: 'unknown',
  forecast: null,
  leftovers: null,
  hung: null,
  sections: [],
  has_last_good_settings: false,
  warnings: [],
  snoozed: {},
  integrations: INTEGRATIONS_OFF,
};

/** The worst of all features. */
export function healthOf(snapshot: Snapshot): Health {
  const { sections, error, scanned_at: scannedAt, settings_problem: problem } = snapshot;
  if (error !== null || scannedAt === null) return 'unknown';
  const healths = sections.map(({ health }) => health);
  if (healths.includes('critical')) return 'critical';
  return healths.includes('attention') || problem !== null ? 'attention' : 'ok';
}

export const SETTINGS_BROKEN = 'The settings file is broken, so Honk frees and ends nothing';
export const NOTIFICATIONS_FAIL = 'Notifications are not getting through';

/** Null when the file is good. */
export function describeBrokenSettings(snapshot: Snapshot): string | null {
  const { settings_problem: problem, has_last_good_settings: isLastGood } = snapshot;
  if (problem === null) return null;
  const meanwhile = isLastGood
    ? 'Notifications, the webhook and metrics keep their last good settings.'
    : 'Honk knows no earlier settings, so it watches with the defaults, and has no webhook or metrics.';
  return `Fix the settings file, ${problem}. Until then Honk frees and ends nothing. What it does by itself goes on as soon as the file is fixed. ${meanwhile}`;
}

export function allWarnings(snapshot: Snapshot): string[] {
  return [describeBrokenSettings(snapshot) ?? [], snapshot.warnings].flat();
}

/** For the webhook and the log. */
export function bodyWithCommand({ body, command }: Alert): string {
  return command ? `${body} Run: ${command}` : body;
}
