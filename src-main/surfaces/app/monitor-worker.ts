import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Alert, Snapshot } from '../../contract/monitor/snapshot.ts';
import type { ProjectSummary } from '../../contract/tasks/tasks.ts';
import { Monitor } from '../../core/monitor/monitor.ts';
import { perform } from '../../core/operations/table.ts';
import { createScanner, type Scanner } from '../../core/processes/scanner.ts';
import { followHost } from '../../features/tasks/client/follow.ts';
import { loadMonitorSettings } from '../../settings/last-good.ts';
import { logTo } from '../../system/log.ts';
import { loginEnvironment, takeLoginFrom, type Login } from '../../system/login-environment.ts';
import { createSerial } from '../../system/serial.ts';

export interface MonitorListener {
  onSnapshot(snapshot: Snapshot): void;
  onAlert(alert: Alert): void;
  onWithdraw(key: string): void;
  onTasksChanged(): void;
  onLog(line: string): void;
  readLogin(): Promise<Login>;
}

export interface MonitorCalls {
  perform(name: string, argument?: unknown): Promise<unknown>;
  stop(): Promise<void>;
}

void createScanner({}, loadMonitorSettings).then(serve);

async function serve(scanner: Scanner): Promise<void> {
  const monitor = new Monitor(scanner);
  const context = { scanner, monitor, route: 'dashboard', environment: loginEnvironment } as const;
  const inTurn = createSerial();
  const calls: MonitorCalls = {
    perform: (name, argument) =>
      name === 'projects' ? readProjects() : perform('dashboard', name, argument, context),
    stop: () => monitor.stop(),
  };

  const app = createBirpc<MonitorListener, MonitorCalls>(calls, {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on('message', listener),
    eventNames: ['onSnapshot', 'onAlert', 'onWithdraw', 'onTasksChanged', 'onLog'],
  });
  logTo((line) => void app.onLog(line));
  takeLoginFrom(() => app.readLogin());
  monitor.on('snapshot', (snapshot) => void app.onSnapshot(snapshot));
  monitor.on('notify', (alert) => void app.onAlert(alert));
  monitor.on('withdraw', (key) => void app.onWithdraw(key));
  void followHost({ onNotice: (notice) => monitor.announce(notice), onChange: reviewTasks });
  await monitor.start();

  async function reviewTasks(): Promise<void> {
    void app.onTasksChanged();
    const projects = await readProjects();
    monitor.withdrawUntrue(projects.flatMap(({ tasks }) => tasks));
  }

  /** Every read updates the tray's count, which so agrees with the list. In turn, so that the newest is last. */
  function readProjects(): Promise<ProjectSummary[]> {
    return inTurn(async () => {
      const projects = (await perform('dashboard', 'projects', undefined, context)) as ProjectSummary[];
      monitor.countWaiting(projects.flatMap(({ tasks }) => tasks));
      return projects;
    });
  }
}
