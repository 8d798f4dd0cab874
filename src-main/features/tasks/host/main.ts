import type { Server } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import type { AttachParams } from '../../../contract/tasks/requests.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { MIB } from '../../../contract/units.ts';
import { runDetached, type Launch } from '../../../system/detached.ts';
import { VERSION } from '../../../system/installation.ts';
import { logFailure, logTo } from '../../../system/log.ts';
import { createRpcServer, exitAfterReply } from '../../../system/rpc-server.ts';
import { refusal } from '../errors.ts';
import { briefOf } from '../lifecycle/task.ts';
import { optimiseEarly } from '../optimise-early.ts';
import { PROTOCOL } from '../protocol.ts';
import { hostSockets } from '../socket-paths.ts';
import { Changes } from './changes.ts';
import { listProjects } from './listing.ts';
import { closeHostLog, writeHostLog } from './logs.ts';
import { serveMethods, type Handlers } from './methods.ts';
import { ptyMethods } from './pty-methods.ts';
import { Registry } from './registry.ts';
import { refuseIfRing, runToAttach } from './required-run.ts';
import type { Run } from './run.ts';
import { Sockets } from './sockets.ts';
import { stopAgent } from './stop-agent.ts';
import { serveStream } from './streamed-attachment.ts';
import { taskHandlers } from './task-handlers.ts';
import { Turns } from './turns.ts';

/** The same as for an RPC request, so that input fits by either route. */
const MAX_FRAME_MIB = 8;
/** With the time that its agents get to stop, this stays within what a client waits for a shutdown. */
const CHANGES_WAIT_MS = 8000;

logTo(writeHostLog);
// Were the host to end, it would hang up every agent for the fault of one.
process.on('uncaughtException', (error) => logFailure('unexpected error', error.stack ?? error));

const registry = new Registry();
const changes = new Changes();
const turns = new Turns(registry, changes);
const sockets = new Sockets(createServer);
const findRun = async (params: AttachParams): Promise<Run> => {
  const run = await runToAttach(registry.locate(params));
  refuseIfRing(run, params.inside, registry.all);
  return run;
};
const terminalMethods = ptyMethods(findRun);

const handlers: Omit<Handlers, 'daemon.status'> = {
  'daemon.shutdown': async (_params, hangup) => {
    if (!(await finishesChanges())) {
      throw refusal(
        'transition',
        'the session host is in the middle of a merge, a start or a removal. Try again when that is done',
      );
    }
    const survivors = await stopAll();
    if (survivors.length > 0) {
      throw refusal('transition', `the session host goes on running. ${survivors.join('. ')}`);
    }
    await close();
    return exitAfterReply(hangup);
  },
  'host.listen': async ({ socket_path: file }) => {
    if (!(await sockets.listen(file))) throw refusal('file', `another session host listens on ${file}`);
    return true as const;
  },
  'host.projects': () => listProjects(registry),
  'host.running': () =>
    registry.all.map(({ task, session, isStranded }) => ({
      ...briefOf(task, session.status),
      project_root: task.home,
      stranded: isStranded,
    })),
  'host.changes': ({ after }, hangup) => changes.after(after, hangup),
  ...taskHandlers({ registry, changes, sockets, turns }),
};

void runDetached('honk-sessions', start);

/** Its arguments are the sockets of the client that starts it, whose environment may differ from the host's. */
async function start(): Promise<Launch> {
  optimiseEarly();
  const given = process.argv.slice(2);
  const [lasting = '', ...ofLogins] = (given.length > 0 ? given : hostSockets()).reverse();
  if (!(await sockets.listen(lasting))) return 'redundant';
  for (const file of ofLogins) {
    await sockets.listen(file).catch((error: unknown) => logFailure(`could not listen on ${file}`, error));
  }
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void endOnSignal());
  writeHostLog(`started version ${VERSION} as PID ${process.pid}`);
  return 'started';
}

function createServer(file: string): Server {
  const status = { version: VERSION, pid: process.pid, socket_path: file, protocol: PROTOCOL };
  const server = createRpcServer({
    ...serveMethods({ ...handlers, 'daemon.status': () => status }),
    ...terminalMethods,
  });
  new WebSocketServer({ server, path: '/attach', maxPayload: MAX_FRAME_MIB * MIB })
    .on('connection', (socket) => serveStream(socket, findRun))
    .on('error', () => {}); // It repeats the server's own errors.
  return server;
}

function finishesChanges(): Promise<boolean> {
  return Promise.race([turns.finished().then(() => true), delay(CHANGES_WAIT_MS, false)]);
}

/** Returns a sentence for each agent that has not stopped. */
async function stopAll(): Promise<string[]> {
  const stops = registry.all.map((run) =>
    stopAgent(run, false).then(
      () => [],
      (error: unknown) => [`${run.name} in ${run.task.home}: ${errorMessage(error)}`],
    ),
  );
  return (await Promise.all(stops)).flat();
}

async function endOnSignal(): Promise<void> {
  await finishesChanges();
  for (const survivor of await stopAll()) writeHostLog(`could not stop ${survivor}`);
  await close();
  process.exit();
}

async function close(): Promise<void> {
  sockets.close();
  writeHostLog('stopped');
  await closeHostLog();
}
