import * as z from 'zod';
import { nothing } from '../../../core/operations/operation.ts';
import { VERSION } from '../../../system/installation.ts';
import { exitAfterReply } from '../../../system/rpc-server.ts';
import { changeReportSchema, hostStatusSchema, PROTOCOL } from '../protocol.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation } from './define.ts';

// The methods about the host itself. client/connection.ts calls them by name, as every other operation builds on it.

export const hostStatus = hostOperation({
  method: 'daemon.status',
  request: nothing,
  response: hostStatusSchema,
  inHost: (_request, { socket }) => ({
    version: VERSION,
    pid: process.pid,
    socket_path: socket,
    protocol: PROTOCOL,
  }),
});

export const shutDownHost = hostOperation({
  method: 'daemon.shutdown',
  request: nothing,
  response: z.boolean(),
  async inHost(_request, host) {
    await host.shutDown();
    return exitAfterReply(host.hangup);
  },
});

export const addHostSocket = hostOperation({
  method: 'host.listen',
  request: z.object({ socket_path: z.string().startsWith('/') }),
  response: z.boolean(),
  async inHost({ socket_path: file }, { sockets }) {
    if (!(await sockets.listen(file))) throw refusal('socketTaken', { file });
    return true;
  },
});

export const hostChanges = hostOperation({
  method: 'host.changes',
  request: z.object({ after: z.int().nullable() }),
  response: changeReportSchema,
  inHost: ({ after }, { changes, hangup }) => changes.after(after, hangup),
});
