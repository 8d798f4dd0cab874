import * as z from 'zod';
import type { TaskPointer } from '../tasks/waiting.ts';
import type { Pool, PoolLevel } from '../terminals/usage.ts';
import type { Reply } from './ipc.ts';

// The popover's page imports only types from here, so that it loads no library but React.

export interface GlanceFinding {
  key: string;
  title: string;
  place: string;
  /** Of its gentlest remedy; null when it has none. */
  button: { label: string; isGrave: boolean } | null;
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
  /** What keeps Honk from doing all of its job. */
  troubles: string[];
  pause: { until: string; holds: string } | null;
  /** The first few that are not snoozed. */
  findings: GlanceFinding[];
  /** Of the findings that are not listed, or else of there being none. */
  remark: string | null;
  hung: { key: string; title: string }[];
  tasks: { key: string; title: string; task: TaskPointer }[];
  /** Those that are listed, and the rest. */
  taskCount: number;
}

/** Runs of points to join, with a gap between one run and the next. */
export interface LastHour {
  start: number;
  end: number;
  runs: { time: number; total: number }[][];
}

/** All that the popover may ask. It can plan and apply nothing: a remedy is confirmed in the dashboard. */
export const popoverRequestSchemas = {
  glance: z.undefined(),
  lastHour: z.undefined(),
  pause: z.boolean(),
  /** The height of its content. The first of these shows the window. */
  fit: z.number().positive(),
  openDashboard: z.strictObject({
    view: z.enum(['overview', 'hung', 'sessions']),
    finding: z.string().optional(),
    task: z.strictObject({ root: z.string().nullable(), name: z.string() }).optional(),
  }),
};

export type PopoverRequestName = keyof typeof popoverRequestSchemas;
export type PopoverRequest<Name extends PopoverRequestName> = z.infer<(typeof popoverRequestSchemas)[Name]>;

export interface PopoverResponses {
  glance: Glance;
  lastHour: LastHour;
  pause: void;
  fit: void;
  openDashboard: void;
}

/** `window.honk` in the popover. */
export interface PopoverBridge {
  request<Name extends PopoverRequestName>(
    name: Name,
    argument: PopoverRequest<Name>,
  ): Promise<Reply<PopoverResponses[Name]>>;
  subscribe(name: 'glance', listener: (glance: Glance) => void): () => void;
}
