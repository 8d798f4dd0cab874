import type { Finding, Section } from '../monitor/findings.ts';
import type { Pool } from '../processes/process.ts';
import type { Choice } from '../remedies/choices.ts';
import type { PoolLevel } from '../terminals/usage.ts';
import type { Reply } from './ipc.ts';

// The popover's page imports only types from here, so that it loads no library but React.

export interface GlanceFinding extends Pick<Finding, 'key' | 'title' | 'place'> {
  /** The button for its gentlest remedy; null when it has none. */
  button: Pick<Choice, 'label' | 'isGrave'> | null;
}

export interface GlanceSection extends Pick<Section, 'title' | 'view' | 'waitingLine'> {
  /** The first few that are not snoozed. */
  findings: GlanceFinding[];
  /** Counts the findings that are not listed, or else says that there are none. */
  remark: string | null;
  isEmpty: boolean;
}

export interface GlanceAgent {
  key: string;
  /** "claude in ~/shop" */
  title: string;
  /** Its ports, memory and CPU, with those of all that it runs. */
  figures: string;
}

/** What needs a person now, in words. The tray's menu and the popover both show it. */
export interface Glance {
  /** Null until a scan has worked. */
  pool: (Pool & { level: PoolLevel; leaked: number }) | null;
  /** The pool's state and forecast, when either is worth saying. */
  outlook: string | null;
  scannedAt: number | null;
  scanIntervalSecs: number;
  scanError: string | null;
  /** Alarms, and what keeps Honk from doing all of its job. */
  troubles: string[];
  pause: { until: string; holds: string } | null;
  sections: GlanceSection[];
  /** Null when none is running. `remark` counts those that are not listed. */
  agents: { summary: string; largest: GlanceAgent[]; remark: string | null } | null;
}

/** Runs of points to join, with a gap between one run and the next. */
export interface LastHour {
  start: number;
  end: number;
  runs: { time: number; total: number }[][];
}

/** All that the popover may ask, by name. It is filled in from the operations that are offered to it. */
export interface PopoverRequests {}

export type PopoverRequestName = keyof PopoverRequests;
export type PopoverRequest<Name extends PopoverRequestName> = PopoverRequests[Name]['request'];
export type PopoverResponse<Name extends PopoverRequestName> = PopoverRequests[Name]['response'];

/** `window.honk` in the popover. */
export interface PopoverBridge {
  request<Name extends PopoverRequestName>(
    name: Name,
    argument: PopoverRequest<Name>,
  ): Promise<Reply<PopoverResponse<Name>>>;
  subscribe(name: 'glance', listener: (glance: Glance) => void): () => void;
}
