import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Alert, Snapshot } from '../../contract/monitor/snapshot.ts';
import type { Feature } from '../../core/feature.ts';
import { Monitor } from '../../core/monitor/monitor.ts';
import { perform } from '../../core/operations/operation.ts';
import { loadTable } from '../../core/operations/table.ts';
import { createScanner, type Scanner } from '../../core/processes/scanner.ts';
import { FEATURES } from '../../features/features.ts';
import { loadMonitorSettings } from '../../settings/last-good.ts';
import { logTo } from '../../system/log.ts';
import { loginEnvironment, takeLoginFrom, type Login } from '../../system/login-environment.ts';

export interface MonitorListener {
  onSnapshot(snapshot: Snapshot): void;
  onAlert(alert: Alert): void;
  onWithdraw(key: string): void;
  onOutdated(operation: string): void;
  onLog(line: string): void;
  readLogin(): Promise<Login>;
}

export interface MonitorCalls {
  perform(name: string, argument?: unknown): Promise<unknown>;
  stop(): Promise<void>;
}

void createScanner({}, loadMonitorSettings).then(serve);

async function serve(scanner: Scanner): Promise<void> {
  const monitor = new Monitor(scanner, FEATURES, { isInApp: true });
  const table = loadTable(FEATURES);
  const features = async (): Promise<Feature[]> => FEATURES;
  const context = { scanner, monitor, features, route: 'dashboard', environment: loginEnvironment };

  const calls: MonitorCalls = {
    perform: async (name, argument) => perform(await table, 'dashboard', { name, argument }, context),
    stop: () => monitor.stop(),
  };

  const app = createBirpc<MonitorListener, MonitorCalls>(calls, {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on('message', listener),
    eventNames: ['onSnapshot', 'onAlert', 'onWithdraw', 'onOutdated', 'onLog'],
  });
  logTo((line) => void app.onLog(line));
  takeLoginFrom(() => app.readLogin());
  monitor.on('snapshot', (snapshot) => void app.onSnapshot(snapshot));
  monitor.on('notify', (alert) => void app.onAlert(alert));
  monitor.on('withdraw', (key) => void app.onWithdraw(key));
  monitor.on('outdated', (operation) => void app.onOutdated(operation));
  await monitor.start();
}
