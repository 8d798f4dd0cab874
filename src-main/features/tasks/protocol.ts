import * as z from 'zod';
import {
  forcibleParams,
  mergeParams,
  newTaskParams,
  projectParams,
  removeParams,
  startParams,
  taskParams,
} from '../../contract/tasks/requests.ts';
import {
  briefSchema,
  noticeSchema,
  outcomeSchema,
  projectSchema,
  removalSchema,
  taskListSchema,
} from '../../contract/tasks/tasks.ts';
import { partingSchema, stillSchema } from '../../contract/tasks/terminal.ts';
import { HOOK_EVENTS } from './hook-events.ts';

/** Raised when a client has to know that its host can do more. A host keeps the methods of every earlier one. */
export const PROTOCOL = 3;
/** The first release names no protocol. */
export const FIRST_PROTOCOL = 1;

const none = z.unknown();
const done = z.literal(true);
const fromCaller = {
  /** For the agent, and for git and its hooks. Without it they get the host's. */
  env: z.record(z.string(), z.string().optional()).nullish(),
  /** Neither it nor its ancestors count as processes of the task. */
  caller_pid: z.int().nullish(),
};

const hostStatusSchema = z.object({
  version: z.string(),
  pid: z.int(),
  socket_path: z.string(),
  protocol: z.int().default(FIRST_PROTOCOL),
});
export type HostStatus = z.infer<typeof hostStatusSchema>;

const runningSchema = briefSchema.extend({
  project_root: z.string(),
  /** Its repository was moved or deleted. */
  stranded: z.boolean(),
});
export type RunningEntry = z.infer<typeof runningSchema>;

/** The host checks the params of each, and the client the result. The `pty.*` methods serve other programs only. */
export const METHODS = {
  'daemon.status': { params: none, result: hostStatusSchema },
  'daemon.shutdown': { params: none, result: done },
  'host.listen': { params: z.object({ socket_path: z.string().startsWith('/') }), result: done },
  'host.projects': { params: none, result: z.array(projectSchema) },
  'host.running': { params: none, result: z.array(runningSchema) },
  'host.changes': {
    params: z.object({ after: z.int().nullable() }),
    result: z.object({ revision: z.int(), notices: z.array(noticeSchema) }),
  },
  'task.new': { params: newTaskParams, result: briefSchema },
  'task.status': { params: projectParams, result: taskListSchema },
  'task.start': { params: startParams.extend(fromCaller), result: outcomeSchema },
  'task.stop': { params: forcibleParams.extend(fromCaller), result: outcomeSchema },
  'task.restart': { params: z.union([z.object({ pid: z.int() }), taskParams]), result: outcomeSchema },
  'task.screen': { params: taskParams, result: stillSchema.nullable() },
  'task.hook': { params: z.object({ worktree: z.string(), event: z.enum(HOOK_EVENTS) }), result: done },
  'task.merge': { params: mergeParams.extend(fromCaller), result: outcomeSchema },
  'task.risks': { params: taskParams.extend(fromCaller), result: z.array(z.string()) },
  'task.remove': { params: removeParams.extend(fromCaller), result: removalSchema },
  'task.restore': { params: taskParams.extend(fromCaller), result: outcomeSchema },
} as const;

export type Method = keyof typeof METHODS;
/** Those that take turns with others for the same repository, or end an agent. */
export type Change =
  | 'task.new'
  | 'task.start'
  | 'task.stop'
  | 'task.merge'
  | 'task.risks'
  | 'task.remove'
  | 'task.restore';
export type ParamsOf<Name extends Method> = z.output<(typeof METHODS)[Name]['params']>;
export type ResultOf<Name extends Method> = z.output<(typeof METHODS)[Name]['result']>;

/** Text frames from the host on `/attach`. Binary frames are the terminal's bytes, in both directions. */
export const hostMessageSchema = z.union([
  z.object({ attached: done }),
  z.object({ error: z.object({ code: z.int(), message: z.string(), data: z.unknown().optional() }) }),
  z.object({ parting: partingSchema }),
]);
export type HostMessage = z.infer<typeof hostMessageSchema>;
