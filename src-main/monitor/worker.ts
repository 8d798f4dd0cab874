import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { EndIntent } from '../contract/ending.ts';
import type { Alert, Snapshot } from '../contract/snapshot.ts';
import { createScanner } from '../pty/scanner.ts';
import { Monitor } from './monitor.ts';

export interface MonitorListener {
  onSnapshot(snapshot: Snapshot): void;
  onAlert(alert: Alert): void;
}
export type MonitorCalls = typeof calls;

const monitor = new Monitor(await createScanner());
const calls = {
  snapshot: () => monitor.snapshot,
  samples: () => monitor.samples,
  rescan: () => monitor.scan(),
  pause: (paused: boolean) => monitor.pause(paused),
  plan: (intent: EndIntent) => monitor.plan(intent),
  end: (intent: EndIntent) => monitor.end(intent),
};

const app = createBirpc<MonitorListener, MonitorCalls>(calls, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
  eventNames: ['onSnapshot', 'onAlert'],
});
monitor.on('snapshot', (snapshot) => void app.onSnapshot(snapshot));
monitor.on('alert', (alert) => void app.onAlert(alert));
await monitor.scan();
