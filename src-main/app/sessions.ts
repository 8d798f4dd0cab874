import { setTimeout as delay } from 'node:timers/promises';
import type { Alert } from '../contract/monitor/snapshot.ts';
import type { SessionNotice } from '../contract/sessions/tasks.ts';
import { connectHost } from '../sessions/client/host-client.ts';
import type { ChangeReport } from '../sessions/host/changes.ts';
import { logFailure } from '../system/log.ts';
import { isNobodyListening } from '../system/socket-claim.ts';

/** Looking for a host costs one failed connection, and a new one's tasks should show soon. */
const RECONNECT_MS = 3000;

/** Follows the session host whenever one runs, and never starts one. */
export async function followHost(onChange: () => void, onAlert: (alert: Alert) => void): Promise<never> {
  let after: number | null = null;
  while (true) {
    const wasConnected = after !== null;
    const report = await nextChange(after);
    if (report || wasConnected) onChange();
    for (const notice of report?.notices ?? []) onAlert(alertFor(notice));
    after = report?.revision ?? null;
    if (!report && !wasConnected) await delay(RECONNECT_MS);
  }
}

/** Null when no host answered. */
async function nextChange(after: number | null): Promise<ChangeReport | null> {
  try {
    return (await (await connectHost())?.call('host.changes', { after })) ?? null;
  } catch (error) {
    // A wait for a change ends in an error whenever the host stops, or nothing changes in time.
    const wasWaiting = after !== null;
    if (!wasWaiting && !isNobodyListening(error)) logFailure('could not reach the session host', error);
    return null;
  }
}

function alertFor({ task, status }: SessionNotice): Alert {
  const isIdle = status === 'idle';
  const what = isIdle ? 'has gone quiet' : `has ${status}`;
  const body = isIdle ? 'It may be waiting for you.' : 'Its worktree is as the agent left it.';
  return { key: `session:${task}`, level: 'warning', title: `${task} ${what}`, body, view: 'sessions' };
}
