import { appendFileSync } from 'node:fs';
import type { Attempt, Target } from '../contract/ending.ts';
import { createStateFolder, stateFile } from '../settings/paths.ts';

/** Who asked for a process to be ended. */
export type Route = 'clean' | 'clean --pid' | 'dashboard';

export interface AuditEntry extends Target {
  version: 1;
  time: string;
  /** An `intent` is written before the signal, and its `outcome` afterwards. */
  event: 'intent' | 'outcome';
  route: Route;
  outcome?: Attempt['outcome'] | 'vanished';
}

/** Returns once the entries are on disk, and throws when they are not. */
export function appendAudit(entries: Omit<AuditEntry, 'version' | 'time'>[]): void {
  if (entries.length === 0) return;
  const time = new Date().toISOString();
  const lines = entries.map((entry) => `${JSON.stringify({ version: 1, time, ...entry })}\n`);
  createStateFolder();
  appendFileSync(stateFile('audit'), lines.join(''), { mode: 0o600, flush: true });
}
