import { app, Menu, powerMonitor } from 'electron';
import type { Person } from '../../contract/audit/actors.ts';
import { EVERYTHING } from '../../contract/monitor/findings.ts';
import { INITIAL_SNAPSHOT, type Alert, type Snapshot } from '../../contract/monitor/snapshot.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { ask, setPidFile } from '../../core/monitor/control.ts';
import type { Contexts } from '../../core/operations/operation.ts';
import { loadMonitorSettings } from '../../settings/last-good.ts';
import { notePlacesOfMonitor } from '../../settings/users-places.ts';
import { LogFile } from '../../system/log-file.ts';
import { ifPossible, logTo } from '../../system/log.ts';
import { readLogin } from '../../system/login-environment.ts';
import { createStateFolder, stateFile } from '../../system/paths.ts';
import type { AppContext } from './context.ts';
import { Dashboard } from './dashboard.ts';
import { destinationOfAlert, destinationOfFinding } from './destinations.ts';
import { keepFootprintSmall } from './footprint.ts';
import { serveRequests } from './ipc.ts';
import { HIDDEN_FLAG, wasLaunchedAtLogin } from './login-item.ts';
import { MonitorThread } from './monitor-thread.ts';
import { Notifier } from './notifications.ts';
import { Popover } from './popover.ts';
import { SelfTestRuns } from './self-test-runs.ts';
import { takeCharge } from './take-charge.ts';
import { TerminalLink } from './terminal-link.ts';
import { StatusTray } from './tray.ts';
import { UpgradeGuard } from './upgrade-guard.ts';

app.setName('Honk');
// Wayland finds a window's icon and launcher by this name, which is that of the deb's entry.
if (process.platform === 'linux') app.setDesktopName('honk.desktop');
createStateFolder();
// The single-instance lock lives in this folder, so each state folder gets one app.
app.setPath('userData', stateFile('electron'));
keepFootprintSmall();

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
  const notifier = new Notifier();
  const warn = (alert: Alert): void => notifier.show(alert, () => {});
  const guard = new UpgradeGuard(warn);
  const dashboard = new Dashboard(() => guard.mayOpenWindow());
  dashboard.on('opening', () => notifier.makeWayForDashboard());
  const popover = new Popover(() => guard.mayOpenWindow());
  const log = new LogFile(stateFile('appLog'));
  logTo((line) => log.write(line));
  const toMonitor = (name: string, argument: unknown): Promise<unknown> =>
    monitor.calls.perform(name, argument);
  const askMonitor = toMonitor as AppContext['askMonitor'];
  const rescan = async (): Promise<void> => {
    await askMonitor('rescan', undefined);
  };
  const snooze = async (
    [key = '', ...also]: string[],
    snoozed: boolean,
    actor: Person,
  ): Promise<string | null> => {
    const reply = await askMonitor('snooze', { key, also, snoozed, actor });
    return reply.warning;
  };
  const socketContext = (): Contexts['socket'] => ({
    settings: () => loadMonitorSettings().settings,
    fateOfCode: guard.fateOfCode,
    monitor: { snapshot: latest, rescan, snooze },
  });
  const duties = {
    currentContext: socketContext,
    openDashboard: () => dashboard.open(),
    giveWay: () => app.quit(),
  };
  const isOnlyApp = await takeCharge(duties).catch((error: unknown) => {
    const body = `If a daemon runs, both are watching. ${errorMessage(error)}`;
    warn({ key: 'charge', level: 'warning', title: 'Honk could not take sole charge', body });
    return true;
  });
  if (!isOnlyApp) {
    if (!wasLaunchedAtLogin()) await ask('app', 'open');
    return app.quit();
  }
  notePlacesOfMonitor();
  notifier.askLeave();
  const tray = new StatusTray(latest, popover, {
    open: (destination) => dashboard.open(destination),
    openFinding: (key, view) => dashboard.open(destinationOfFinding(key, latest, view)),
    pause: (snoozed) => void snooze([EVERYTHING], snoozed, 'app'),
    quit: () => app.quit(),
  });
  const onSnapshot = (snapshot: Snapshot): void => {
    const { trouble } = notifier;
    const isWorthSaying = trouble !== null && loadMonitorSettings().settings.alerts.notifications;
    latest = { ...snapshot, notification_trouble: isWorthSaying ? trouble : null };
    tray.update(latest);
    popover.update(latest);
    dashboard.push('snapshot', latest);
  };
  notifier.on('change', () => onSnapshot(latest));
  const onAlert = (alert: Alert): void =>
    notifier.show(alert, () => dashboard.open(destinationOfAlert(alert, latest)));
  const monitor: MonitorThread = new MonitorThread(
    {
      onSnapshot,
      onAlert,
      onWithdraw: (key) => notifier.withdraw(key),
      onOutdated: (operation) => dashboard.push('outdated', operation),
      onLog: (line) => log.write(line),
      readLogin,
    },
    {
      onFailure: (error) => onSnapshot({ ...latest, error, health: 'unknown' }),
      mayRestart: () => guard.mayRestartMonitor(),
    },
  );

  const terminal = new TerminalLink(dashboard);
  const selfTests = new SelfTestRuns(dashboard);
  serveRequests(
    { dashboard, popover, terminal, selfTests, notifier, snapshot: () => latest, askMonitor },
    toMonitor,
  );
  // Lets a remedy that is under way record its outcome.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void monitor.calls.stop().finally(() => {
      setPidFile(null);
      app.exit();
    });
  });
  dashboard.on('closed', () => void askMonitor('noteWindowClosed', undefined));
  // The scan waits until the popover shows, since it would compete with the page for a busy machine's time.
  popover.on('shown', () => void ifPossible('scan afresh', rescan));
  powerMonitor.on('resume', () => void rescan());

  app.on('window-all-closed', () => {}); // Keep watching.
  app.on('second-instance', (_event, argv) => {
    if (!argv.includes(HIDDEN_FLAG)) dashboard.open();
  });
  app.on('activate', () => dashboard.open());
  if (!wasLaunchedAtLogin()) dashboard.open();
}
