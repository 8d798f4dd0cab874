import * as z from 'zod';
import {
  changesSchema,
  filePatchParams,
  filePatchSchema,
  mergePreviewSchema,
} from '../../contract/tasks/changes.ts';
import {
  forcibleParams,
  mergeParams,
  newTaskParams,
  removeParams,
  startParams,
  taskParams,
} from '../../contract/tasks/requests.ts';
import { choicesSchema, outcomeSchema, projectSchema, removalSchema } from '../../contract/tasks/tasks.ts';
import { stillSchema } from '../../contract/tasks/terminal.ts';
import { nothing, operation } from '../../core/operations/operation.ts';
import { TaskWatch } from './watch.ts';

type Actions = typeof import('./client/desktop.ts');

/** The daemon loads this file and never runs these, so their code is loaded on use. */
function actions(): Promise<Actions> {
  return import('./client/desktop.ts');
}

/** Every repository that has tasks. It never starts the session host. */
export const projects = operation({
  surfaces: ['dashboard', 'mcp'],
  request: nothing,
  response: z.array(projectSchema),
  run: async (_request, { monitor }) =>
    monitor ? monitor.find(TaskWatch).readProjects() : (await actions()).projects(),
});

/** What a new task can choose from, in the repository of a folder as a person typed it. */
export const repository = operation({
  surfaces: ['dashboard'],
  request: z.object({ folder: z.string() }),
  response: choicesSchema,
  run: async ({ folder }) => (await actions()).repository(folder),
});

/** Answers with the new task's address. */
export const newTask = operation({
  surfaces: ['dashboard'],
  request: newTaskParams,
  response: taskParams,
  run: async (params) => (await actions()).newTask(params),
});

export const startTask = operation({
  surfaces: ['dashboard'],
  request: startParams,
  response: outcomeSchema,
  run: async (params) => (await actions()).startTask(params),
});

export const stopTask = operation({
  surfaces: ['dashboard'],
  request: forcibleParams,
  response: outcomeSchema,
  run: async (params) => (await actions()).stopTask(params),
});

export const taskPrompt = operation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: z.string(),
  run: async (params) => (await actions()).taskPrompt(params),
});

/** The screen as it is now, or as its agent left it. Null when there is none. */
export const taskScreen = operation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: stillSchema.nullable(),
  run: async (params) => (await actions()).taskScreen(params),
});

export const taskChanges = operation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: changesSchema,
  run: async (params) => (await actions()).taskChanges(params),
});

export const fileDiff = operation({
  surfaces: ['dashboard'],
  request: filePatchParams,
  response: filePatchSchema,
  run: async (params) => (await actions()).fileDiff(params),
});

/** It fails as the merge would, except that the agent may still be running. */
export const mergePreview = operation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: mergePreviewSchema,
  run: async (params) => (await actions()).mergePreview(params),
});

export const mergeTask = operation({
  surfaces: ['dashboard'],
  request: mergeParams,
  response: outcomeSchema,
  run: async (params) => (await actions()).mergeTask(params),
});

/** What speaks against removing the task, each as a clause such as "it has 2 commits not merged into main". */
export const removalRisks = operation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: z.array(z.string()),
  run: async (params) => (await actions()).removalRisks(params),
});

export const removeTask = operation({
  surfaces: ['dashboard'],
  request: removeParams,
  response: removalSchema,
  run: async (params) => (await actions()).removeTask(params),
});

export const restoreTask = operation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: outcomeSchema,
  run: async (params) => (await actions()).restoreTask(params),
});
