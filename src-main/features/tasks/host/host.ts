import type { Server } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import type { LeftoverService } from '../../../contract/tasks/leftovers.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { MIB } from '../../../contract/units.ts';
import { runDetached, type Launch } from '../../../system/detached.ts';
import { VERSION } from '../../../system/installation.ts';
import { logFailure, logTo } from '../../../system/log.ts';
import { createRpcServer } from '../../../system/rpc-server.ts';
import { Merges } from '../finishing/progress.ts';
import { optimiseEarly } from '../optimise-early.ts';
import type { Facts } from '../refusals/facts.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostSockets } from '../socket-paths.ts';
import { Changes } from './changes.ts';
import { listProject, listProjects } from './listing.ts';
import { hostLog } from './logs.ts';
import { hostMethods } from './methods.ts';
import { Queues } from './queues.ts';
import { Registry } from './registry.ts';
import { Sockets } from './sockets.ts';
import { serveStream } from './streamed-attachment.ts';
import { Supervisor } from './supervisor.ts';

/** The same as for an RPC request, so that input fits by either route. */
const MAX_FRAME_MIB = 8;
/** With the time that its agents get to stop, this stays within what a client waits for a shutdown. */
const CHANGES_WAIT_MS = 8000;

const registry = new Registry();
const changes = new Changes();
const queues = new Queues(registry, changes);
const sockets = new Sockets(createServer);
let supervisor: Supervisor;
let leftovers: LeftoverService;
const parts = { registry, changes, queues, sockets };
const host = {
  ...parts,
  polled: new Map(),
  merges: new Merges(),
  listTasks: (folder: string) => listProject(registry, folder),
  listProjects: () => listProjects(registry),
  shutDown,
};

/** Makes this process the session host. */
export function runHost(service: LeftoverService): void {
  logTo((line) => hostLog.write(line));
  // An error in one session must not end the host, which would hang up every agent.
  process.on('uncaughtException', (error) => logFailure('unexpected error', error.stack ?? error));
  leftovers = service;
  supervisor = new Supervisor(parts, leftovers);
  void runDetached('honk-sessions', start);
}

/** Its arguments are the sockets of the client that starts it, whose environment may differ from the host's. */
async function start(): Promise<Launch> {
  optimiseEarly();
  const given = process.argv.slice(2);
  const [ofUser = '', ...ofLogins] = (given.length > 0 ? given : hostSockets()).reverse();
  if (!(await sockets.listen(ofUser))) return 'redundant';
  for (const file of ofLogins) {
    await sockets.listen(file).catch((error: unknown) => logFailure(`could not listen on ${file}`, error));
  }
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void endOnSignal());
  hostLog.write(`started version ${VERSION} as PID ${process.pid}`);
  return 'started';
}

function createServer(file: string): Server {
  const server = createRpcServer(hostMethods({ ...host, supervisor, leftovers, socket: file }));
  new WebSocketServer({ server, path: '/attach', maxPayload: MAX_FRAME_MIB * MIB })
    .on('connection', (socket) => serveStream(socket, registry))
    .on('error', () => {}); // It repeats the server's own errors.
  return server;
}

function finishesChanges(): Promise<boolean> {
  return Promise.race([queues.finished().then(() => true), delay(CHANGES_WAIT_MS, false)]);
}

async function shutDown(): Promise<void> {
  if (!(await finishesChanges())) throw refusal('hostBusy');
  const failures = await stopAll();
  if (failures.length > 0) throw refusal('hostHasAgents', { failures });
  await close();
}

async function stopAll(): Promise<Facts<'failures'>['failures']> {
  supervisor.recovery.markRunning();
  const stops = registry.all.map((run) =>
    supervisor.endAgent(run, 'politely').then(
      () => [],
      (error: unknown) => [{ task: run.name, folder: run.task.home, cause: errorMessage(error) }],
    ),
  );
  return (await Promise.all(stops)).flat();
}

async function endOnSignal(): Promise<void> {
  // At once, since SIGKILL may be close behind.
  supervisor.recovery.markAtSignal();
  await finishesChanges();
  for (const { task, folder, cause } of await stopAll()) {
    hostLog.write(`could not stop ${task} in ${folder}: ${cause}`);
  }
  await close();
  process.exit();
}

async function close(): Promise<void> {
  sockets.close();
  hostLog.write('stopped');
  await hostLog.close();
}
