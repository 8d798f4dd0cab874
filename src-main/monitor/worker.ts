import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { EndIntent } from '../contract/ending.ts';
import { RANGES } from '../contract/history.ts';
import type { SettingsChanges } from '../contract/settings.ts';
import type { Alert, Snapshot } from '../contract/snapshot.ts';
import type { ProcessRef } from '../contract/usage.ts';
import { diagnose } from '../hung/diagnosis.ts';
import { planEnding } from '../pty/plan.ts';
import { createScanner } from '../pty/scanner.ts';
import { resume } from '../pty/terminate.ts';
import { chartOf, recentActivity } from './activity.ts';
import { Monitor } from './monitor.ts';

export interface MonitorListener {
  onSnapshot(snapshot: Snapshot): void;
  onAlert(alert: Alert): void;
  onWithdraw(key: string): void;
}
export type MonitorCalls = typeof calls;

const scanner = await createScanner();
const monitor = new Monitor(scanner);
const calls = {
  rescan: () => monitor.loop.scanNow(),
  stop: () => monitor.stop(),
  snooze: (key: string, snoozed: boolean) => monitor.snooze(key, snoozed),
  plan: async (intent: EndIntent) => planEnding(await scanner.scan(), intent),
  end: (intent: EndIntent) => monitor.end(intent),
  chart: (span: number) => chartOf(monitor.history, span),
  trend: (subject: ProcessRef) => monitor.history.trendOf(subject, Date.now() - RANGES['1 hour']),
  activity: () => recentActivity(monitor.history),
  hangs: () => monitor.history.events('hang', 100),
  resume: (subject: ProcessRef) => resume(scanner, monitor.hung.requireHung(subject), 'dashboard'),
  diagnose: (subject: ProcessRef) => diagnose(scanner, monitor.hung.requireHung(subject)),
  saveSettings: async (changes: SettingsChanges) => {
    (await import('../settings/save.ts')).saveSettings(changes);
    await monitor.loop.scanNow();
  },
};

const app = createBirpc<MonitorListener, MonitorCalls>(calls, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
  eventNames: ['onSnapshot', 'onAlert', 'onWithdraw'],
});
monitor.on('snapshot', (snapshot) => void app.onSnapshot(snapshot));
monitor.on('notify', (alert) => void app.onAlert(alert));
monitor.on('withdraw', (key) => void app.onWithdraw(key));
await monitor.start();
