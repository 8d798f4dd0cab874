import { bodyWithCommand } from '../../contract/monitor/snapshot.ts';
import { controlSocket, setPidFile, troublesOf } from '../../core/monitor/control.ts';
import { Monitor } from '../../core/monitor/monitor.ts';
import { socketMethods } from '../../core/operations/socket.ts';
import { createScanner } from '../../core/processes/scanner.ts';
import { FEATURES } from '../../features/features.ts';
import { loadMonitorSettings } from '../../settings/last-good.ts';
import type { Overrides } from '../../settings/load.ts';
import { followFiles } from '../../settings/upgrade.ts';
import { notePlacesOfMonitor } from '../../settings/users-places.ts';
import { showDesktopNotice } from '../../system/desktop-notice.ts';
import { followDesktopIfService } from '../../system/desktop-session.ts';
import { runDetached, setTitle, type Launch } from '../../system/detached.ts';
import { closeInheritedTerminals } from '../../system/inherited-terminals.ts';
import { builtScript } from '../../system/installation.ts';
import { KeptSocket } from '../../system/kept-socket.ts';
import { LogFile } from '../../system/log-file.ts';
import { logTo } from '../../system/log.ts';
import { stateFile } from '../../system/paths.ts';
import { createRpcServer, exitAfterReply, type RpcMethods } from '../../system/rpc-server.ts';
import { createSerial } from '../../system/serial.ts';
import { tryConnect } from '../../system/sockets.ts';

const TITLE = 'honk-daemon';
/** Otherwise `--foreground` has loaded this file into the CLI. */
const isDetached = process.argv[1]?.endsWith('/honk-daemon.js') ?? false;

let overrides: Overrides = {};
const log = new LogFile(stateFile('log'), isDetached ? undefined : process.stdout);
const inTurn = createSerial();
let monitor: Monitor | null = null;

logTo((line) => log.write(line));

const fateOfCode = followFiles([builtScript('honk-daemon.js')]);
const methods: RpcMethods = {
  ...socketMethods(() => ({
    settings: () => loadMonitorSettings(overrides).settings,
    fateOfCode,
    flags: overrides,
    monitor,
  })),
  async standBy() {
    await takeTurn();
    return true;
  },
  async stop(_params, hangup) {
    await shutDown();
    return exitAfterReply(hangup);
  },
};
const socket = new KeptSocket(controlSocket('daemon'), {
  createServer: () => createRpcServer(methods),
  remakesFolder: true,
  onRestored: () => void carryOn(),
  onLost: () => void giveWay(),
});

if (isDetached) void runDetached(TITLE, () => start(JSON.parse(process.argv[2] ?? '{}')));

export async function startInForeground(flags: Overrides): Promise<Launch> {
  setTitle(TITLE);
  delete process.env.ELECTRON_RUN_AS_NODE;
  // A leaking agent may have run the command, and nobody stood between to withhold its masters.
  closeInheritedTerminals();
  followDesktopIfService();
  try {
    return await start(flags);
  } catch (error) {
    // Its socket would keep alive a daemon that watches nothing.
    await shutDown();
    throw error;
  }
}

async function start(flags: Overrides): Promise<Launch> {
  overrides = flags;
  notePlacesOfMonitor();
  if (!(await socket.claim())) return 'redundant';
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.on(signal, () => void shutDown().then(() => process.exit()));
  }
  log.write(`Started as PID ${process.pid}`);
  await takeTurn();

  return 'started';
}

/** Watches unless the app does, and looks again when the app goes, however it goes. */
function takeTurn(): Promise<void> {
  return inTurn(async () => {
    const app = await tryConnect(controlSocket('app'));
    if (app) {
      app.once('close', () => void takeTurn());
      log.write('Standing by while the app watches');
      await monitor?.stop();
      monitor = null;
    } else if (!monitor && socket.isKept) {
      await watch();
    }
  });
}

async function watch(): Promise<void> {
  log.write('Watching');
  setPidFile(process.pid);
  monitor = new Monitor(await createScanner(overrides, loadMonitorSettings), FEATURES);
  let logged = new Set<string>();
  monitor.on('snapshot', (snapshot) => {
    const troubles = new Set(troublesOf(snapshot));
    for (const trouble of troubles) if (!logged.has(trouble)) log.write(trouble);
    logged = troubles;
  });
  monitor.on('alert', (alert) => log.write(`${alert.title}. ${bodyWithCommand(alert)}`));
  monitor.on('notify', (alert) => showDesktopNotice(alert));
  await monitor.start();
}

async function carryOn(): Promise<void> {
  log.write(`The control socket was deleted, so PID ${process.pid} has made it again`);
  // An app that started meanwhile found no daemon to tell.
  await takeTurn();
  if (monitor) setPidFile(process.pid);
  await monitor?.rescan();
}

async function giveWay(): Promise<void> {
  log.write(`PID ${process.pid} gives way to a daemon that started while its control socket was deleted`);
  await shutDown();
  process.exit();
}

function shutDown(): Promise<void> {
  return inTurn(async () => {
    await monitor?.stop();
    if (monitor && socket.isInPlace) setPidFile(null);
    monitor = null;
    log.write('Stopped');
    await log.close();
    socket.close();
  });
}
