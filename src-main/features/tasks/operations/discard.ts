import * as z from 'zod';
import { changedFileSchema } from '../../../contract/tasks/changes.ts';
import { taskParams } from '../../../contract/tasks/requests.ts';
import * as discarding from '../finishing/discard.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation } from './define.ts';

const undoSchema = z.object({ undo: z.string() });

/** Puts one file of a task's changes back as it was where the task left its base. */
export const discardFile = hostOperation({
  method: 'task.discard',
  surfaces: ['dashboard'],
  request: taskParams.extend(changedFileSchema.pick({ path: true, old_path: true }).shape),
  response: undoSchema,
  inHost: (params, { queues, env }) =>
    queues.withTask(params, async ({ task, run }) => {
      if (run?.session.isInTurn) throw refusal('discardInTurn');
      return { undo: await discarding.discardChanges(task, params, env) };
    }),
});

export const undoDiscard = hostOperation({
  method: 'task.undo_discard',
  surfaces: ['dashboard'],
  request: taskParams.extend(undoSchema.shape),
  response: z.boolean(),
  async inHost({ undo, ...address }, { queues, env }) {
    await queues.withTask(address, ({ task }) => discarding.undoDiscard(task, undo, env));
    return true;
  },
});
