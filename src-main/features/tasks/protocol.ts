import * as z from 'zod';
import { noticeSchema } from '../../contract/tasks/tasks.ts';
import { partingSchema, sizeSchema } from '../../contract/tasks/terminal.ts';

// What the connection itself needs of the wire format. Each method's own schemas are in operations/.

/** Raise it when a method's meaning changes. A new method needs no new number: an older host just lacks it. */
export const PROTOCOL = 6;

export const hostStatusSchema = z.object({
  version: z.string(),
  pid: z.int(),
  socket_path: z.string(),
  /** A host of protocol 1 leaves it out. */
  protocol: z.int().default(1),
});
export type HostStatus = z.infer<typeof hostStatusSchema>;

/** Any method's params may also say who asks. */
export const callerSchema = z.object({
  /** For the agent, and for git and its hooks. Without it they get the host's. */
  env: z.record(z.string(), z.string().optional()).nullish(),
  /** Neither it nor its ancestors count as processes of the task. */
  caller_pid: z.int().nullish(),
});

export const changeReportSchema = z.object({
  revision: z.int(),
  /** Notices in another protocol's form are dropped, since the change itself still counts. */
  notices: z.array(noticeSchema).catch([]),
});
export type ChangeReport = z.infer<typeof changeReportSchema>;

/** Text frames from the host on `/attach`. Binary frames are the terminal's bytes, in both directions. */
export const hostMessageSchema = z.union([
  z.object({ attached: z.literal(true) }),
  z.object({ error: z.object({ code: z.int(), message: z.string(), data: z.unknown().optional() }) }),
  /** Only to a watcher, before each repaint at a new size. */
  z.object({ size: sizeSchema }),
  z.object({ parting: partingSchema }),
]);
export type HostMessage = z.infer<typeof hostMessageSchema>;
