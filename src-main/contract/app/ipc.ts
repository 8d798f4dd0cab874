import * as z from 'zod';
import type { Snapshot, View } from '../monitor/snapshot.ts';
import type { ProcessRef } from '../processes/process-ref.ts';
import type { RemedyRequest } from '../remedies/plan.ts';
import type { SelfTest, Step } from '../self-test/self-test.ts';
import { attachParams, taskParams } from '../tasks/requests.ts';
import { sizeSchema, type Parting } from '../tasks/terminal.ts';
import type { TaskPointer } from '../tasks/waiting.ts';

const link = z.int();

/** Room for all of a terminal's history, at its widest. */
export const MAX_COPIED_LENGTH = 32_000_000;

const attachRequest = attachParams.omit({ client: true, ssh_auth_sock: true }).extend({ link });
export type AttachRequest = z.infer<typeof attachRequest>;

/** Why the dashboard has no terminal of a task. */
export interface AttachRefusal {
  message: string;
  /** Another client has it, so force would work. */
  isTaken: boolean;
}

export type CommandLineState = 'installed' | 'missing' | 'unavailable';

/** The requests that only the app can answer, with the shape that each argument must have. */
export const appRequestSchemas = {
  snapshot: z.undefined(),
  launchesAtLogin: z.undefined(),
  launchAtLogin: z.boolean(),
  commandLine: z.undefined(),
  installCommandLine: z.undefined(),
  temporaryCopy: z.undefined(),
  moveToApplications: z.undefined(),
  testNotification: z.undefined(),
  runSelfTest: z.undefined(),
  stopSelfTest: z.undefined(),
  chooseFolder: z.undefined(),
  attach: attachRequest,
  detach: z.undefined(),
  terminalInput: z.object({ link, bytes: z.instanceof(Uint8Array) }),
  terminalResize: sizeSchema.extend({ link }),
  terminalDrawn: z.object({ link, count: z.int().nonnegative() }),
  openInEditor: taskParams,
  openSettingsFile: z.undefined(),
  copy: z.string().max(MAX_COPIED_LENGTH),
  takeDestination: z.undefined(),
  quit: z.undefined(),
};

export type AppRequestName = keyof typeof appRequestSchemas;

interface AppResponses {
  snapshot: Snapshot;
  launchesAtLogin: boolean;
  launchAtLogin: void;
  commandLine: CommandLineState;
  installCommandLine: string;
  /** Why the app's path will not last, if it will not. */
  temporaryCopy: string | null;
  moveToApplications: void;
  testNotification: void;
  runSelfTest: SelfTest;
  stopSelfTest: void;
  chooseFolder: string | null;
  attach: AttachRefusal | null;
  detach: void;
  terminalInput: void;
  terminalResize: void;
  terminalDrawn: void;
  /** What to tell the person, if anything. */
  openInEditor: string | null;
  /** What to tell the person. */
  openSettingsFile: string;
  copy: void;
  takeDestination: Destination | null;
  quit: void;
}

type AppRequests = {
  [Name in AppRequestName]: {
    request: z.infer<(typeof appRequestSchemas)[Name]>;
    response: AppResponses[Name];
  };
};

/** Everything that the renderer may ask. The table of operations adds its own entries to this. */
export interface Requests extends AppRequests {}
export type RequestName = keyof Requests;
export type RequestOf<Name extends RequestName> = Requests[Name]['request'];
export type ResponseOf<Name extends RequestName> = Requests[Name]['response'];

/** Where the tray or a notification wants the dashboard to go. */
export interface Destination {
  view: View;
  confirm?: RemedyRequest;
  /** Whose details to open. */
  process?: ProcessRef;
  task?: TaskPointer;
}

/** What the main process sends unasked. */
export interface Pushes {
  snapshot: Snapshot;
  /** A destination waits to be taken; a window that is still loading would miss it as a push. */
  destination: null;
  /** Some task has changed. */
  sessions: null;
  /** A step of the self-test has come to an end. */
  selfTestStep: Step;
  terminal: { link: number } & ({ bytes: Uint8Array } | { parting: Parting });
}

export type Reply<Value> = { value: Value } | { error: string };

/** `window.honk` in the renderer. */
export interface Bridge {
  request<Name extends RequestName>(name: Name, argument: RequestOf<Name>): Promise<Reply<ResponseOf<Name>>>;
  /** Returns the function that unsubscribes. */
  subscribe<Name extends keyof Pushes>(name: Name, listener: (value: Pushes[Name]) => void): () => void;
}
