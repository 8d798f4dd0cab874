import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { choicesSchema } from '../../../contract/tasks/tasks.ts';
import { taskChoices } from '../lifecycle/create.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { refusal } from '../refusals/refusal.ts';
import { taskOperation } from './define.ts';

/** What a new task can choose from, in the repository of a folder as a person typed or pasted it. */
export const repository = taskOperation({
  surfaces: ['dashboard'],
  request: z.object({ folder: z.string() }),
  response: choicesSchema,
  async run({ folder: typed }, { environment }) {
    const folder = typed.trim().replace(/^~(?=\/|$)/, () => homedir());
    if (!path.isAbsolute(folder)) throw refusal('relativeFolder');
    return taskChoices(openRepository(path.resolve(folder)), await environment());
  },
});
