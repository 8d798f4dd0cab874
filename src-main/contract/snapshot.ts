import type { StateCounts, Usage } from './usage.ts';

export interface Sample extends StateCounts {
  /** Milliseconds since the epoch. */
  time: number;
  unattributed: number;
}

/** `attention` is a finding or a filling pool; `unknown` is a failed scan. */
export type Health = 'ok' | 'attention' | 'critical' | 'unknown';

export interface Snapshot {
  /** The last scan that worked; null until one has. */
  usage: Usage | null;
  scanned_at: number | null;
  scan_interval_secs: number;
  /** Why the latest scan failed, if it did. */
  error: string | null;
  health: Health;
  paused_until: number | null;
}

export interface Alert {
  key: string;
  level: 'warning' | 'critical';
  title: string;
  body: string;
}

export const INITIAL_SNAPSHOT: Snapshot = {
  usage: null,
  scanned_at: null,
  scan_interval_secs: 30,
  error: null,
  health: 'unknown',
  paused_until: null,
};
