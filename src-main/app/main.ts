import { app, Menu, powerMonitor } from 'electron';
import { EVERYTHING, INITIAL_SNAPSHOT, type Alert, type Snapshot } from '../contract/monitor/snapshot.ts';
import { errorMessage } from '../contract/text/display-text.ts';
import { setPidFile } from '../monitor/control.ts';
import { loadSettings } from '../settings/load.ts';
import { createStateFolder, stateFile } from '../settings/paths.ts';
import { Dashboard } from './dashboard.ts';
import { createHandlers } from './handlers.ts';
import { serveRequests } from './ipc.ts';
import { HIDDEN_FLAG, wasLaunchedAtLogin } from './login-item.ts';
import { MonitorThread } from './monitor-thread.ts';
import { Notifier } from './notifications.ts';
import { followHost } from './sessions.ts';
import { takeCharge } from './take-charge.ts';
import { StatusTray } from './tray.ts';

app.setName('Honk');
createStateFolder();
// The single-instance lock lives in this folder, so each state folder gets one app.
app.setPath('userData', stateFile('electron'));
// A dashboard this plain needs no GPU process.
app.disableHardwareAcceleration();

if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else app.quit();

async function start(): Promise<void> {
  app.dock?.hide();
  Menu.setApplicationMenu(
    // Elsewhere its shortcuts would take Ctrl-W and Ctrl-Q from a session's terminal.
    process.platform === 'darwin'
      ? Menu.buildFromTemplate([{ role: 'appMenu' }, { role: 'fileMenu' }, { role: 'editMenu' }])
      : null,
  );

  let latest = INITIAL_SNAPSHOT;
  const dashboard = new Dashboard();
  const notifier = new Notifier();
  await takeCharge({
    snapshot: () => latest,
    rescan: () => monitor.calls.rescan(),
    open: () => dashboard.open(),
  }).catch((error: unknown) => {
    const body = `If a daemon runs, both are watching. ${errorMessage(error)}`;
    notifier.show(
      { key: 'charge', level: 'warning', title: 'Honk could not take sole charge', body },
      () => {},
    );
  });
  const tray = new StatusTray(latest, {
    open: (destination) => dashboard.open(destination),
    pause: (paused) => void monitor.calls.snooze(EVERYTHING, paused),
    quit: () => app.quit(),
  });
  const onSnapshot = (snapshot: Snapshot): void => {
    latest = snapshot;
    tray.update(snapshot);
    dashboard.push('snapshot', snapshot);
  };
  const onAlert = (alert: Alert): void =>
    notifier.show(alert, () => dashboard.open({ view: alert.view ?? 'overview' }));
  const monitor: MonitorThread = new MonitorThread(
    {
      onSnapshot,
      onAlert,
      onWithdraw: (key) => notifier.withdraw(key),
    },
    (error) => onSnapshot({ ...latest, error, health: 'unknown' }),
  );

  void followHost(
    () => dashboard.push('sessions', null),
    (alert) => !latest.snoozed[EVERYTHING] && loadSettings().settings.alerts.notifications && onAlert(alert),
  );

  serveRequests(
    createHandlers(monitor, dashboard, () => latest),
    (event) => dashboard.isSender(event),
  );
  // Lets an ending that is under way record its outcome.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void monitor.calls.stop().finally(() => (setPidFile(null), app.exit()));
  });
  powerMonitor.on('resume', () => void monitor.calls.rescan());

  app.on('window-all-closed', () => {}); // Keep watching.
  app.on('second-instance', (_event, argv) => !argv.includes(HIDDEN_FLAG) && dashboard.open());
  app.on('activate', () => dashboard.open());
  if (!wasLaunchedAtLogin()) dashboard.open();
}
