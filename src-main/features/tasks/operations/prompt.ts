import * as z from 'zod';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { readTask } from '../lifecycle/known-projects.ts';
import { readPrompt } from '../lifecycle/task.ts';
import { taskOperation } from './define.ts';

export const taskPrompt = taskOperation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: z.string(),
  run: async (address) => readPrompt(readTask(address)),
});

/** The flags that its agent gets at every start. */
export const taskArguments = taskOperation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: z.array(z.string()),
  run: async (address) => readTask(address).agent_args ?? [],
});
