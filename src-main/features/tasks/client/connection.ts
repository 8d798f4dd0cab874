import { JSONRPCErrorCode } from 'json-rpc-2.0';
import * as z from 'zod';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { Caller } from '../../../core/operations/operation.ts';
import { launchDetached } from '../../../system/detached.ts';
import { hasCode } from '../../../system/files.ts';
import { builtScript } from '../../../system/installation.ts';
import { ifPossible } from '../../../system/log.ts';
import { stateFile, stateFolder } from '../../../system/paths.ts';
import { OutOfPatience } from '../../../system/patience.ts';
import { callRpc } from '../../../system/rpc-client.ts';
import { isNobodyListening, stopAndWait } from '../../../system/sockets.ts';
import { outsideAnyTask } from '../environment.ts';
import { changeReportSchema, hostStatusSchema, PROTOCOL } from '../protocol.ts';
import type { ChangeReport, HostStatus } from '../protocol.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostSockets } from '../socket-paths.ts';
import { findHost } from './host-socket.ts';

/** Making a worktree of a large repository takes a while. This outlasts the host's own limit on git. */
const TASK_LIMIT_MINUTES = 11;
/** Well over the time that the host gives its agents to heed a hangup and then SIGTERM. */
const SHUTDOWN_LIMIT_MS = 15_000;
/** A wait for changes that runs out is simply begun again, so this only has to be rare. */
const WAIT_MINUTES = 10;

/** The caller of an operation in a process that has the user's own environment, as a command has. */
export const THIS_PROCESS: Caller = { environment: async () => process.env };

/** A running host, after the handshake. */
export class Host {
  readonly socket: string;
  readonly status: HostStatus;

  constructor(socket: string, status: HostStatus) {
    this.socket = socket;
    this.status = status;
  }

  /** A host outlives an upgrade, for the sake of its agents. */
  get isOlder(): boolean {
    return this.status.protocol < PROTOCOL;
  }

  async call<Result>(
    method: string,
    params: unknown,
    schema: z.ZodType<Result>,
    limitMs = TASK_LIMIT_MINUTES * MINUTE_MS,
  ): Promise<Result> {
    try {
      const reply = await callRpc(this.socket, method, params, limitMs);
      return checked(schema, method, reply);
    } catch (error) {
      if (hasGone(error)) throw refusal('hostWentAway', { file: stateFile('hostLog') });
      const lacksMethod = (error as { code?: unknown }).code === JSONRPCErrorCode.MethodNotFound;
      throw lacksMethod ? refusal('olderHost') : error;
    }
  }

  /** Null when it stopped, or nothing changed in time. */
  async nextChanges(after: number | null): Promise<ChangeReport | null> {
    const limitMs = WAIT_MINUTES * MINUTE_MS;
    try {
      // Silence is the usual answer here, and no reason to search every process for the host.
      const reply = await callRpc(this.socket, 'host.changes', { after }, limitMs, () => null);
      return checked(changeReportSchema, 'host.changes', reply);
    } catch (error) {
      if (error instanceof OutOfPatience || hasGone(error)) return null;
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
    return new Host(socket, checked(hostStatusSchema, 'daemon.status', reply));
  } catch (error) {
    if (hasGone(error)) return null;
    throw error;
  }
}

/** Starts the host unless it is running. */
export async function ensureHost(caller: Caller = THIS_PROCESS): Promise<Host> {
  const [ofLogin] = hostSockets();
  const host = (await connectHost()) ?? (await startHost(await caller.environment()));
  if (host.socket !== ofLogin && !host.isOlder) {
    // Other programs that speak the wire format look only in this login's runtime folder.
    const listen = (): Promise<unknown> => host.call('host.listen', { socket_path: ofLogin }, z.unknown());
    await ifPossible(`have the session host listen on ${ofLogin}`, listen);
  }
  return host;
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
    throw refusal('hostDidNotStart', { file: sockets[0], cause: errorMessage(error) });
  }
}

function checked<Result>(schema: z.ZodType<Result>, method: string, reply: unknown): Result {
  const result = schema.safeParse(reply);
  if (!result.success) throw refusal('unknownReply', { method });
  return result.data;
}

function hasGone(error: unknown): boolean {
  return isNobodyListening(error) || hasCode(error, 'ECONNRESET', 'EPIPE');
}
