import * as z from 'zod';
import type { Snapshot } from '../monitor/snapshot.ts';
import type { Step } from '../self-test/self-test.ts';
import { attachParams } from '../tasks/requests.ts';
import type { Parting, Size } from '../tasks/terminal.ts';

export const linkSchema = z.int();

/** Room for all of a terminal's history, at its widest. */
export const MAX_COPIED_LENGTH = 32_000_000;

export const attachRequestSchema = attachParams
  .omit({ client: true, ssh_auth_sock: true })
  .extend({ link: linkSchema });
export type AttachRequest = z.infer<typeof attachRequestSchema>;

/** Why the dashboard has no terminal of a task. */
export interface AttachRefusal {
  message: string;
  /** Another client has it, so force would work. */
  isTaken: boolean;
}

export type CommandLineState = 'installed' | 'missing' | 'unavailable';

/** All that the dashboard may ask, by name. It is filled in from the operations that are offered to it. */
export interface Requests {}
export type RequestName = keyof Requests;
export type RequestOf<Name extends RequestName> = Requests[Name]['request'];
export type ResponseOf<Name extends RequestName> = Requests[Name]['response'];

/** What the main process sends unasked. */
export interface Pushes {
  snapshot: Snapshot;
  /** A destination waits to be taken; a window that is still loading would miss it as a push. */
  destination: null;
  /** The operation of this name now has another answer. */
  outdated: string;
  /** A step of the self-test has come to an end. */
  selfTestStep: Step;
  terminal: { link: number } & ({ bytes: Uint8Array } | { size: Size } | { parting: Parting });
}

export type Reply<Value> = { value: Value } | { error: string };

/** `window.honk` in the renderer. */
export interface Bridge {
  request<Name extends RequestName>(name: Name, argument: RequestOf<Name>): Promise<Reply<ResponseOf<Name>>>;
  /** Returns the function that unsubscribes. */
  subscribe<Name extends keyof Pushes>(name: Name, listener: (value: Pushes[Name]) => void): () => void;
}
