import * as z from 'zod';
import { RANGES, type Activity, type Chart, type OwnerSample } from '../monitor/history.ts';
import type { Snapshot, View } from '../monitor/snapshot.ts';
import { processRefSchema } from '../processes/process-ref.ts';
import { endIntentSchema, type Ending, type EndIntent, type Plan } from '../remedies/ending.ts';
import {
  attachParams,
  newTaskParams,
  sizeSchema,
  taskParams,
  type Parting,
  type ProjectSummary,
} from '../sessions/sessions.ts';
import { settingsChangesSchema, type CommandLineState, type SettingsPage } from '../settings/settings.ts';

const link = z.int();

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
  commandLine: z.undefined(),
  installCommandLine: z.undefined(),
  projects: z.undefined(),
  chooseFolder: z.undefined(),
  newTask: newTaskParams,
  startTask: taskParams,
  stopTask: taskParams,
  attach: attachParams.extend({ link }),
  detach: z.undefined(),
  terminalInput: z.object({ link, bytes: z.instanceof(Uint8Array) }),
  terminalResize: sizeSchema.extend({ link }),
  terminalDrawn: z.object({ link, count: z.int().nonnegative() }),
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
  commandLine: CommandLineState;
  installCommandLine: string;
  projects: ProjectSummary[];
  chooseFolder: string | null;
  newTask: { root: string; id: number };
  startTask: void;
  stopTask: void;
  attach: void;
  detach: void;
  terminalInput: void;
  terminalResize: void;
  terminalDrawn: void;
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
  /** Some task has changed. */
  sessions: null;
  terminal: { link: number } & ({ bytes: Uint8Array } | { parting: Parting });
}

export type Reply<Value> = { value: Value } | { error: string };

/** `window.honk` in the renderer. */
export interface Bridge {
  request<Name extends RequestName>(name: Name, argument: RequestOf<Name>): Promise<Reply<Responses[Name]>>;
  /** Returns the function that unsubscribes. */
  subscribe<Name extends keyof Pushes>(name: Name, listener: (value: Pushes[Name]) => void): () => void;
}
