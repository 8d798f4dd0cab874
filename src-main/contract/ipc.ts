import * as z from 'zod';
import { endIntentSchema, type EndIntent, type Ending, type Plan } from './ending.ts';
import { RANGES, type Activity, type Chart, type OwnerSample } from './history.ts';
import { settingsChangesSchema, type SettingsPage } from './settings.ts';
import type { Snapshot, View } from './snapshot.ts';
import { processRefSchema } from './usage.ts';

/** What the renderer may ask of the main process, with the shape that each argument must have. */
export const requestSchemas = {
  snapshot: z.undefined(),
  rescan: z.undefined(),
  chart: z.literal(Object.values<number>(RANGES)),
  trend: processRefSchema,
  activity: z.undefined(),
  hangs: z.undefined(),
  resume: processRefSchema,
  diagnose: processRefSchema,
  plan: endIntentSchema,
  end: endIntentSchema,
  snooze: z.strictObject({ key: z.string().max(2000), snoozed: z.boolean() }),
  settings: z.undefined(),
  saveSettings: settingsChangesSchema,
  launchAtLogin: z.boolean(),
  takeDestination: z.undefined(),
  quit: z.undefined(),
};

export type RequestName = keyof typeof requestSchemas;
export type RequestOf<Name extends RequestName> = z.infer<(typeof requestSchemas)[Name]>;

export interface Responses {
  snapshot: Snapshot;
  rescan: void;
  chart: Chart;
  trend: OwnerSample[];
  activity: Activity[];
  hangs: Activity[];
  resume: void;
  diagnose: string;
  plan: Plan;
  end: Ending;
  snooze: void;
  settings: SettingsPage;
  saveSettings: void;
  launchAtLogin: void;
  takeDestination: Destination | null;
  quit: void;
}

/** Where the tray or a notification wants the dashboard to go. */
export interface Destination {
  view: View;
  confirm?: EndIntent;
}

/** What the main process sends unasked. */
export interface Pushes {
  snapshot: Snapshot;
  /** A destination waits to be taken; a window that is still loading would miss it as a push. */
  destination: null;
}

export type Reply<Value> = { value: Value } | { error: string };

/** `window.honk` in the renderer. */
export interface Bridge {
  request<Name extends RequestName>(name: Name, argument: RequestOf<Name>): Promise<Reply<Responses[Name]>>;
  /** Returns the function that unsubscribes. */
  subscribe<Name extends keyof Pushes>(name: Name, listener: (value: Pushes[Name]) => void): () => void;
}
