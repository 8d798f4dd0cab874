import type { HungState } from '../hung/hung.ts';
import { DEFAULTS } from '../settings/settings.ts';
import type { TaskPointer, WaitingTask } from '../tasks/waiting.ts';
import type { Usage } from '../terminals/usage.ts';
import type { Forecast } from './history.ts';
import { INTEGRATIONS_OFF, type IntegrationsStatus } from './integrations.ts';

/** Snoozing this key is the pause: no alerts and nothing automatic, while scans go on. */
export const EVERYTHING = 'everything';

/** `attention` is a finding or a filling pool; `unknown` is a failed scan. */
export type Health = 'ok' | 'attention' | 'critical' | 'unknown';

export interface Snapshot {
  /** The last scan that worked; null until one has. */
  usage: Usage | null;
  scanned_at: number | null;
  scan_interval_secs: number;
  /** Why the latest scan failed, if it did. */
  error: string | null;
  /** What is wrong with the settings file, if anything. */
  settings_problem: string | null;
  health: Health;
  forecast: Forecast | null;
  hung: HungState | null;
  /** The tasks that need a person. Only the app keeps track of them. */
  waiting: WaitingTask[];
  /** When each snooze ends, by finding key. */
  snoozed: Record<string, number>;
  integrations: IntegrationsStatus;
  /** Set while the desktop refuses notifications. Only the app knows. */
  notification_trouble?: NotificationTrouble | null;
}

export interface NotificationTrouble {
  advice: string;
  /** The titles of the alerts that were refused and have not been withdrawn, oldest first. */
  missed: string[];
}

export type View = 'overview' | 'processes' | 'hung' | 'sessions' | 'activity' | 'settings';

export interface Alert {
  key: string;
  level: 'warning' | 'critical';
  title: string;
  body: string;
  /** What to run, for a reader who has no notification to click. */
  command?: string;
  /** Where a click leads; the overview by default. */
  view?: View;
  task?: TaskPointer;
}

export const INITIAL_SNAPSHOT: Snapshot = {
  usage: null,
  scanned_at: null,
  scan_interval_secs: DEFAULTS.scan_interval_secs,
  error: null,
  settings_problem: null,
  health: 'unknown',
  forecast: null,
  hung: null,
  waiting: [],
  snoozed: {},
  integrations: INTEGRATIONS_OFF,
};
