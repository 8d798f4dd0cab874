import { newTaskParams, promptProblem, taskParams } from '../../../contract/tasks/requests.ts';
import { briefSchema } from '../../../contract/tasks/tasks.ts';
import { createTask } from '../lifecycle/create.ts';
import { openRepository, readTask } from '../lifecycle/known-projects.ts';
import { addressOfTask, briefOf } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation, taskOperation } from './define.ts';

export const addTask = hostOperation({
  method: 'task.new',
  surfaces: ['agency'],
  request: newTaskParams,
  response: briefSchema,
  beforeHost({ body }) {
    const cause = promptProblem(body ?? '');
    if (cause) throw refusal('badParams', { cause });
  },
  inHost: (params, { queues, registry }) =>
    queues.inRepository(params.project_root, async () => {
      const repository = openRepository(params.project_root);
      const running = registry.runsIn(repository).map(({ task }) => task);
      return briefOf(await createTask(repository, params, running), 'draft');
    }),
});

/** The same for the app, which needs the new task's address: its file may be in another checkout. */
export const newTask = taskOperation({
  surfaces: ['dashboard'],
  request: newTaskParams,
  response: taskParams,
  async run(params, { environment }) {
    const task = await addTask.run(params, { environment });
    return addressOfTask(readTask({ project_root: params.project_root, task }));
  },
});
