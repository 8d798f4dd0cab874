import { existsSync, realpathSync } from 'node:fs';
import { WebSocketServer } from 'ws';
import * as z from 'zod';
import {
  forcibleParams,
  newTaskParams,
  projectParams,
  startParams,
  type AttachParams,
} from '../../contract/sessions/requests.ts';
import { type ProjectSummary } from '../../contract/sessions/tasks.ts';
import { MIB } from '../../contract/units.ts';
import { VERSION } from '../../settings/installation.ts';
import { runDetached } from '../../system/detached.ts';
import { logFailure, logTo } from '../../system/log.ts';
import { createRpcServer, exitAfterReply, type RpcMethods } from '../../system/rpc-server.ts';
import { claimSocket } from '../../system/socket-claim.ts';
import { loadAgencyConfig } from '../config.ts';
import { refusal } from '../errors.ts';
import { hostSocket } from '../layout.ts';
import type { Session } from '../terminal/session.ts';
import { stopAgent } from './agents.ts';
import { Changes } from './changes.ts';
import { parseParams } from './params.ts';
import { Project } from './project.ts';
import { ptyMethods } from './pty-methods.ts';
import { closeHostLog, ifPossible, knownProjects, publishPtys, writeHostLog } from './records.ts';
import { serveStream } from './streamed-attachment.ts';

/** The same as for an RPC request, so that input fits by either route. */
const MAX_FRAME_MIB = 8;

logTo(writeHostLog);

const projects = new Map<string, Project>();
const changes = new Changes();
const changesParams = z.object({ after: z.int().nullable() });

const server = createRpcServer({
  'daemon.status': () => ({ version: VERSION, pid: process.pid, socket_path: hostSocket() }),
  'daemon.shutdown': async (_params, hangup) => {
    await shutDown();
    return exitAfterReply(hangup);
  },
  'task.new': inProject(newTaskParams, (project, params) => project.create(params)),
  'task.status': inProject(projectParams, (project) => project.list()),
  'task.start': inProject(
    startParams.extend({ env: z.record(z.string(), z.string()).nullish() }),
    (project, { task, env }) => project.start(task, env ?? process.env),
  ),
  'task.stop': inProject(forcibleParams, (project, { task, force }) => project.stop(task, force ?? false)),
  'task.remove': inProject(forcibleParams, (project, { task, force }) =>
    project.remove(task, force ?? false),
  ),
  ...ptyMethods(findSession),
  'host.projects': () => knownProjects().map(summarise),
  'host.changes': (params, hangup) => changes.after(parseParams(changesParams, params).after, hangup),
});
new WebSocketServer({ server, path: '/attach', maxPayload: MAX_FRAME_MIB * MIB })
  .on('connection', (socket) => serveStream(socket, findSession))
  .on('error', () => {}); // It repeats the server's own errors.

await runDetached('honk-sessions', async () => {
  if (!(await claimSocket(hostSocket(), server))) return 'redundant';
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => void shutDown().then(() => process.exit()));
  }
  return 'started';
});

function inProject<Schema extends z.ZodType<{ project_root: string }>>(
  schema: Schema,
  work: (project: Project, params: z.infer<Schema>) => unknown,
): RpcMethods[string] {
  return (raw) => {
    const params = parseParams(schema, raw);
    return work(projectAt(params.project_root), params);
  };
}

function projectAt(folder: string): Project {
  if (!existsSync(folder)) throw refusal('repository', `there is no folder ${folder}`);
  const root = realpathSync(folder);
  const project = projects.get(root) ?? new Project(root, changes, publishSessions);
  projects.set(root, project);
  return project;
}

function findSession({ project_root: root, task }: AttachParams): Session {
  return projectAt(root).sessionOf(task);
}

function allSessions(): [name: string, Session][] {
  return [...projects.values()].flatMap(({ live }) =>
    [...live].map(([name, { session }]): [string, Session] => [name, session]),
  );
}

function publishSessions(): void {
  publishPtys(Object.fromEntries(allSessions().map(([name, { ptyPath }]) => [ptyPath, name])));
}

function summarise(root: string): ProjectSummary {
  const list = projectAt(root).list();
  // The user is told of broken settings when a task is made or started.
  const config = ifPossible(`read the settings of ${root}`, () => loadAgencyConfig(root));
  return { root, missing: false, ...list, agents: Object.keys(config?.agents ?? {}) };
}

async function shutDown(): Promise<void> {
  const stops = allSessions().map(([name, session]) =>
    stopAgent(name, session, false).catch((error: unknown) => logFailure(`could not stop ${name}`, error)),
  );
  await Promise.all(stops);
  server.close();
  await closeHostLog();
}
