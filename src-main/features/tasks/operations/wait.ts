import { waitedSchema, waitParams } from '../../../contract/tasks/steering.ts';
import { hostOperation } from './define.ts';

/** Answers when the tasks have finished a turn, need a person, or have ended. */
export const waitForTasks = hostOperation({
  method: 'task.wait',
  surfaces: ['agency'],
  request: waitParams,
  response: waitedSchema,
  waitsLong: true,
  inHost: (params, { supervisor, hangup }) => supervisor.wait(params, hangup),
});
