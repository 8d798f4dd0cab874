import * as z from 'zod';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { prepareVisit } from '../worktrees/visit.ts';
import { hostOperation } from './define.ts';

/** Opens the person's shell in the task's worktree, unless one is open. An attach with `shell` reaches it. */
export const openShell = hostOperation({
  method: 'task.shell',
  surfaces: ['dashboard'],
  request: taskParams,
  response: z.boolean(),
  async inHost(address, { registry, sockets, env }) {
    const { task } = registry.locate(address);
    const visit = await prepareVisit(task, { ...env, AGENCY_SOCKET: sockets.lasting });
    registry.shells.open(task, visit);
    return true;
  },
});
