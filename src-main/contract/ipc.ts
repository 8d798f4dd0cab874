import * as z from 'zod';
import { endIntentSchema, type EndIntent, type Ending, type Plan } from './ending.ts';
import type { Sample, Snapshot } from './snapshot.ts';

/** What the renderer may ask of the main process, with the shape that each argument must have. */
export const requestSchemas = {
  snapshot: z.undefined(),
  rescan: z.undefined(),
  samples: z.undefined(),
  plan: endIntentSchema,
  end: endIntentSchema,
  pause: z.boolean(),
  takeDestination: z.undefined(),
  quit: z.undefined(),
};

export type RequestName = keyof typeof requestSchemas;
export type RequestOf<Name extends RequestName> = z.infer<(typeof requestSchemas)[Name]>;

export interface Responses {
  snapshot: Snapshot;
  rescan: void;
  samples: Sample[];
  plan: Plan;
  end: Ending;
  pause: void;
  takeDestination: Destination | null;
  quit: void;
}

export type View = 'overview' | 'processes';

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
