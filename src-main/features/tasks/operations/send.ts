import { sendParams, sentSchema } from '../../../contract/tasks/steering.ts';
import { hostOperation } from './define.ts';

/** Gives a task's agent its next prompt. */
export const sendPrompt = hostOperation({
  method: 'task.send',
  surfaces: ['agency', 'dashboard'],
  request: sendParams,
  response: sentSchema,
  waitsLong: true,
  inHost: ({ project_root, task, ...wish }, { supervisor, env, hangup }) =>
    supervisor.send({ project_root, task }, { ...wish, env, hangup }),
});
