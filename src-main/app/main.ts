import { app, Menu } from 'electron';
import { INITIAL_SNAPSHOT, type Snapshot } from '../contract/snapshot.ts';
import { createStateFolder, stateFile } from '../settings/paths.ts';
import { Dashboard } from './dashboard.ts';
import { serveRequests } from './ipc.ts';
import { MonitorThread } from './monitor-thread.ts';
import { Notifier } from './notifications.ts';
import { StatusTray } from './tray.ts';

app.setName('Honk');
createStateFolder();
// The single-instance lock lives in this folder, so each state folder gets one app.
app.setPath('userData', stateFile('electron'));
// A dashboard this plain needs no GPU process.
app.disableHardwareAcceleration();

if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else app.quit();

function start(): void {
  app.dock?.hide();
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { label: 'Honk', submenu: [{ role: 'close' }, { role: 'quit' }] },
      { role: 'editMenu' },
    ]),
  );

  let latest = INITIAL_SNAPSHOT;
  const dashboard = new Dashboard();
  const notifier = new Notifier();
  const tray = new StatusTray(latest, {
    open: (destination) => dashboard.open(destination),
    pause: (paused) => void monitor.calls.pause(paused),
    quit: () => app.quit(),
  });
  const onSnapshot = (snapshot: Snapshot): void => {
    latest = snapshot;
    tray.update(snapshot);
    dashboard.push('snapshot', snapshot);
  };
  const monitor = new MonitorThread(
    { onSnapshot, onAlert: (alert) => notifier.show(alert, () => dashboard.open({ view: 'overview' })) },
    (error) => onSnapshot({ ...latest, error, health: 'unknown' }),
  );

  serveRequests(
    {
      snapshot: () => latest,
      rescan: () => monitor.calls.rescan(),
      samples: () => monitor.calls.samples(),
      plan: (intent) => monitor.calls.plan(intent),
      end: (intent) => monitor.calls.end(intent),
      pause: (paused) => monitor.calls.pause(paused),
      takeDestination: () => dashboard.takeDestination(),
      quit: () => app.quit(),
    },
    (event) => dashboard.isSender(event),
  );

  app.on('window-all-closed', () => {}); // Keep watching.
  app.on('second-instance', () => dashboard.open());
  app.on('activate', () => dashboard.open());
  dashboard.open();
}
