import type * as z from 'zod';
import type { TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { MINUTE_MS, SECOND_MS } from '../../../contract/units.ts';
import { launchDetached } from '../../../system/detached.ts';
import { builtScript } from '../../../system/installation.ts';
import { logFailure } from '../../../system/log.ts';
import { stateFile, stateFolder } from '../../../system/paths.ts';
import { callRpc } from '../../../system/rpc-client.ts';
import { isNobodyListening, stopAndWait } from '../../../system/sockets.ts';
import { outsideAnyTask } from '../environment.ts';
import {
  FIRST_PROTOCOL,
  METHODS,
  type HostStatus,
  type Method,
  type ParamsOf,
  type ResultOf,
} from '../protocol.ts';
import { hostSockets } from '../socket-paths.ts';
import { findHost } from './host-socket.ts';

export { findHost };

/** Making a worktree of a large repository takes a while. This outlasts the host's own limit on git. */
const TASK_LIMIT_MINUTES = 11;
/** Well over the time that the host gives its agents to heed a hangup and then SIGTERM. */
const SHUTDOWN_LIMIT_MS = 15_000;
/** A wait for changes that runs out is simply begun again, so this only has to be rare. */
const WAIT_MINUTES = 10;

export type GetEnvironment = () => Promise<NodeJS.ProcessEnv>;

/** A running host, after the handshake. */
export class Host {
  readonly socket: string;
  readonly status: HostStatus;

  constructor(socket: string, status: HostStatus) {
    this.socket = socket;
    this.status = status;
  }

  /** It was started by the first release, and may still have agents that must not be disturbed. */
  get isOld(): boolean {
    return this.status.protocol === FIRST_PROTOCOL;
  }

  call<Name extends Method>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    return this.callFor(METHODS[method].result, method, params) as Promise<ResultOf<Name>>;
  }

  async callFor<Schema extends z.ZodType>(
    schema: Schema,
    method: Method,
    params: unknown,
  ): Promise<z.infer<Schema>> {
    const reply = await callRpc(this.socket, method, params, TASK_LIMIT_MINUTES * MINUTE_MS).catch(
      (error: unknown) => {
        if (!hasGone(error)) throw error;
        throw new Error(
          `the session host went away before it answered. Try again. Its log is ${stateFile('hostLog')}`,
        );
      },
    );
    return checked(schema, method, reply);
  }

  /** Null when it stopped, or nothing changed in time. */
  async nextChanges(after: number | null): Promise<ResultOf<'host.changes'> | null> {
    const limitMs = WAIT_MINUTES * MINUTE_MS;
    const began = performance.now();
    try {
      const reply = await callRpc(this.socket, 'host.changes', { after }, limitMs);
      return checked(METHODS['host.changes'].result, 'host.changes', reply);
    } catch (error) {
      // A timer may fire a moment early by this clock.
      const hasRunOut = performance.now() - began > limitMs - SECOND_MS;
      if (hasRunOut || hasGone(error)) return null;
      throw error;
    }
  }

  /** Returns once it has exited. */
  async stop(): Promise<void> {
    await stopAndWait(this.socket, () => callRpc(this.socket, 'daemon.shutdown', null, SHUTDOWN_LIMIT_MS));
  }
}

/** Null when no host is running. */
export async function connectHost(): Promise<Host | null> {
  try {
    const socket = await findHost();
    if (!socket) return null;
    const reply = await callRpc(socket, 'daemon.status');
    return new Host(socket, checked(METHODS['daemon.status'].result, 'daemon.status', reply));
  } catch (error) {
    if (hasGone(error)) return null;
    throw error;
  }
}

/** Starts the host unless it is running. */
export async function ensureHost(getEnv: GetEnvironment = async () => process.env): Promise<Host> {
  const [ofLogin] = hostSockets();
  const host = (await connectHost()) ?? (await startHost(await getEnv()));
  if (host.socket !== ofLogin && !host.isOld) {
    // Programs written for the first release look nowhere else.
    await host
      .call('host.listen', { socket_path: ofLogin })
      .catch((error: unknown) => logFailure(`the session host could not listen on ${ofLogin}`, error));
  }
  return host;
}

/** Stops the task whose agent has this PID, and resumes its conversation. */
export async function restartTask(pid: number): Promise<TaskOutcome> {
  const host = await connectHost();
  if (!host) throw new Error('no session host is running');
  if (host.isOld) throw new Error('the session host is of an earlier release, which cannot resume a task');
  return host.call('task.restart', { pid });
}

async function startHost(env: NodeJS.ProcessEnv): Promise<Host> {
  const sockets = hostSockets();
  try {
    const own = outsideAnyTask({ ...process.env, ...env, HONK_STATE_DIR: stateFolder() });
    await launchDetached([builtScript('honk-sessions.js'), ...sockets], own);
    const host = await connectHost();
    if (!host) throw new Error('it ended at once');
    return host;
  } catch (error) {
    throw new Error(
      `daemon not reachable at ${sockets[0]}. It could not be started: ${errorMessage(error)}. Try: honk agency daemon start`,
      { cause: error },
    );
  }
}

function checked<Schema extends z.ZodType>(schema: Schema, method: Method, reply: unknown): z.infer<Schema> {
  const result = schema.safeParse(reply);
  if (result.success) return result.data;
  throw new Error(
    `the session host answered ${method} in a form that this Honk does not know. When its tasks can be stopped, run: honk agency daemon stop`,
  );
}

function hasGone(error: unknown): boolean {
  return (
    isNobodyListening(error) || ['ECONNRESET', 'EPIPE'].includes((error as NodeJS.ErrnoException).code ?? '')
  );
}
