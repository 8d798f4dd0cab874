import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { RANGES } from '../contract/monitor/history.ts';
import type { Alert, Snapshot } from '../contract/monitor/snapshot.ts';
import type { ProcessRef } from '../contract/processes/process-ref.ts';
import type { EndIntent } from '../contract/remedies/ending.ts';
import type { SettingsChanges } from '../contract/settings/settings.ts';
import { diagnose } from '../hung/diagnosis.ts';
import { createScanner } from '../leaks/scanner.ts';
import { chartOf, recentActivity } from '../monitor/history/activity.ts';
import { Monitor } from '../monitor/monitor.ts';
import { planEnding } from '../remedies/plan.ts';
import { resume } from '../remedies/terminate.ts';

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
