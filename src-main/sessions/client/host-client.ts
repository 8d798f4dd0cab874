import { statSync } from 'node:fs';
import { errorMessage } from '../../contract/text/display-text.ts';
import { MINUTE_MS } from '../../contract/units.ts';
import { builtScript } from '../../settings/installation.ts';
import { stateFolder } from '../../settings/paths.ts';
import { launchDetached } from '../../system/detached.ts';
import { callRpc } from '../../system/rpc-client.ts';
import { isNobodyListening, stopAndWait } from '../../system/socket-claim.ts';
import { hostSocket } from '../layout.ts';

/** Making a worktree of a large repository takes a while. This outlasts the host's own limit on git. */
const TASK_LIMIT_MINUTES = 11;
/** Well over the time that the host gives its agents to heed a hangup and then SIGTERM. */
const SHUTDOWN_LIMIT_MS = 15_000;

export interface HostStatus {
  version: string;
  pid: number;
  socket_path: string;
}

/** Null when no host is running. */
export async function hostStatus(): Promise<HostStatus | null> {
  const socket = hostSocket();
  // Requests carry the caller's environment, with all its secrets.
  const owner = statSync(socket, { throwIfNoEntry: false })?.uid;
  if (owner !== undefined && owner !== process.geteuid?.()) {
    throw new Error(`${socket} belongs to another user`);
  }
  try {
    return await callRpc<HostStatus>(socket, 'daemon.status');
  } catch (error) {
    if (isNobodyListening(error)) return null;
    throw error;
  }
}

/** Starts the host unless it is running. */
export async function ensureHost(
  getEnv: () => Promise<NodeJS.ProcessEnv> = async () => process.env,
): Promise<void> {
  if (await hostStatus()) return;
  const env = { ...(await getEnv()), AGENCY_SOCKET: hostSocket(), HONK_STATE_DIR: stateFolder() };
  await launchDetached([builtScript('honk-sessions.js')], env).catch((error: unknown) => {
    throw new Error(
      `daemon not reachable at ${hostSocket()}. It could not be started: ${errorMessage(error)}. Try: honk agency daemon start`,
    );
  });
}

export function callHost<Result>(method: string, params: unknown = null): Promise<Result> {
  return callRpc<Result>(hostSocket(), method, params, TASK_LIMIT_MINUTES * MINUTE_MS);
}

export function stopHost(): Promise<boolean> {
  return stopAndWait(hostSocket(), () => callRpc(hostSocket(), 'daemon.shutdown', null, SHUTDOWN_LIMIT_MS));
}
