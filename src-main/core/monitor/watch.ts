import type { Section } from '../../contract/monitor/findings.ts';
import type { FeatureState } from '../../contract/monitor/snapshot.ts';
import type { Plan } from '../../contract/remedies/plan.ts';
import type { Settings } from '../../contract/settings/settings.ts';
import type { Tagged } from '../../contract/text/phrasebook.ts';
import type { Scan } from '../processes/scan.ts';
import type { Scanner } from '../processes/scanner.ts';
import type { Condition } from './alerts/episodes.ts';
import type { Connection } from './history/database.ts';
import type { History } from './history/history.ts';
import type { Gauge } from './outlets/metrics-text.ts';

/** A feature's part of a monitor. */
export interface Watch {
  section(): Section;
  /** All that is true now, or null while that is unknown. `openKeys` are its episodes that have not ended. */
  conditions(openKeys: string[]): Condition[] | null;
  /** The part of the snapshot that its own views show. */
  state?(): Partial<FeatureState>;
  /** What keeps it from doing all of its job. */
  warnings?(): string[];
  gauges?(): Gauge[];

  /** Starts whatever it follows apart from scans. */
  start?(): void;
  stop?(): void;
  /** A cheap reading, taken each second. A scan follows when it changes. */
  pulse?(): unknown;

  // Each scan goes through these four, in this order.
  review?(scan: Scan): Promise<void> | void;
  /** Every feature's samples go into one transaction. */
  writeSample?(db: Connection, time: number): void;
  afterSample?(time: number): void;
  /** What it does with nobody watching. Resolves to whether it applied a remedy. */
  actUnattended?(): Promise<boolean>;
  onFailedScan?(): Promise<void>;

  /** Called hourly. What goes is gone for good, so `now` is a time that has surely come. */
  forgetOld?(now: number): void;
  /** Throws if what it has seen since a plan was made speaks against carrying it out. */
  recheck?(plan: Plan): Promise<void>;
}

/** What the monitor does for a watch. */
export interface WatchHost {
  scanner: Scanner;
  history: History;
  /** False in the daemon, which has no tray and no dashboard. */
  isInApp: boolean;
  settings(): Settings;
  isSnoozed(key: string): boolean;
  /** False in a pause, with a snooze of one of these keys, with broken settings, and while stopping. */
  mayActOn(keys: string[]): boolean;
  /** The warnings of the whole monitor, every feature's included. */
  warnings(): string[];
  /** Sends out a new snapshot, for a change between scans. */
  publish(): void;
  /** Tells the dashboard that this operation now has another answer. */
  outdate(operation: string): void;
  /** For something that happens once. `isSeen` means that the person is looking at it already. */
  raise(key: string, event: Tagged, options?: { isSeen?: boolean }): void;
  withdraw(key: string): void;
}
