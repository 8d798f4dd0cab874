import type { LeftoverService } from '../../../contract/tasks/leftovers.ts';
import type { ProjectSummary, TaskList } from '../../../contract/tasks/tasks.ts';
import type { Merges } from '../finishing/progress.ts';
import type { PolledAttachment } from './polled-attachment.ts';
import type { HostParts, Supervisor } from './supervisor.ts';

/**
 * What the host hands to an operation. An operation reaches the host's own code only through this, so that a
 * client that imports the operation loads neither node-pty nor xterm.
 */
export interface HostContext extends HostParts {
  supervisor: Supervisor;
  /** The attachments of the `pty.*` methods, by id. */
  polled: Map<string, PolledAttachment>;
  merges: Merges;
  leftovers: LeftoverService;
  listTasks(folder: string): Promise<TaskList>;
  listProjects(): Promise<ProjectSummary[]>;
  /** Stops every agent and closes the sockets, or refuses. */
  shutDown(): Promise<void>;
  /** The socket on which the request came. */
  socket: string;
  /** The caller's, or the host's own when the request has none. */
  env: NodeJS.ProcessEnv;
  callerPid?: number | null;
  /** It aborts when the caller has gone. */
  hangup: AbortSignal;
}

declare module '../../../core/operations/operation.ts' {
  interface Contexts {
    host: HostContext;
  }
}
