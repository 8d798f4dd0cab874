import { setTimeout as delay } from 'node:timers/promises';
import type { Alert } from '../contract/monitor/snapshot.ts';
import type { SessionNotice } from '../contract/sessions/sessions.ts';
import { callHost, ensureHost } from '../sessions/client/host-client.ts';
import type { ChangeReport } from '../sessions/host/changes.ts';
import { loginEnvironment } from './login-environment.ts';

const RECONNECT_MS = 3000;

export async function askHost<Result>(method: string, params: unknown = null): Promise<Result> {
  await ensureHost(loginEnvironment);
  return callHost<Result>(method, params);
}

/** Follows the session host whenever one runs, and never starts one. */
export async function followHost(onChange: () => void, onAlert: (alert: Alert) => void): Promise<never> {
  for (let after: number | null = null; ;) {
    const report: ChangeReport | null = await nextChange(after).catch(() => null);
    if (report || after !== null) onChange();
    for (const notice of report?.notices ?? []) onAlert(alertFor(notice));
    const wasConnected = after !== null;
    after = report?.revision ?? null;
    if (!report && !wasConnected) await delay(RECONNECT_MS);
  }
}

async function nextChange(after: number | null): Promise<ChangeReport> {
  return callHost('host.changes', { after });
}

function alertFor({ task, status }: SessionNotice): Alert {
  const [what, body] =
    status === 'idle'
      ? ['has gone quiet', 'It may be waiting for you.']
      : [`has ${status}`, 'Its worktree is as the agent left it.'];
  return { key: `session:${task}`, level: 'warning', title: `${task} ${what}`, body, view: 'sessions' };
}
