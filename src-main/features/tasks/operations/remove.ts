import * as z from 'zod';
import { forcibleParams, leftoversChoice, taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema, removedSchema } from '../../../contract/tasks/tasks.ts';
import { isNamedBy, readCatalog } from '../lifecycle/catalog.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { findRisks, refuseIfWorkIsOpen, removeAndArchive } from '../lifecycle/remove.ts';
import { stateWithoutSession } from '../lifecycle/summary.ts';
import { briefOf } from '../lifecycle/task.ts';
import { hostOperation } from './define.ts';

export const removeTask = hostOperation({
  method: 'task.remove',
  surfaces: ['agency', 'dashboard'],
  request: forcibleParams.extend({
    ...leftoversChoice,
    /** The risks that a person was shown. With them, force goes no further than those, and every file is kept. */
    accepted: z.array(z.string()).nullish(),
  }),
  response: outcomeSchema.extend({ kept: removedSchema }),
  inHost: ({ force, accepted, leftovers: ends, ...address }, { queues, registry, supervisor, callerPid }) =>
    queues.withTask(address, async ({ task, run }) => {
      const status = run ? 'stopped' : (await stateWithoutSession(task)).status;
      // A person who has only confirmed a removal wants an agent to have its chance to save first.
      const stopAgent =
        run && (() => supervisor.endAgent(run, accepted ? 'politely, then by force' : 'by force'));
      // A confirmation is no leave to send them SIGKILL.
      const leftovers = supervisor.leftoversOf(task, { ends, callerPid, force: force && !accepted });
      const removal = await removeAndArchive(task, { force, accepted, leftovers, stopAgent });
      registry.shells.close(task);
      return { ...briefOf(task, status), ...removal };
    }),
});

/** What speaks against removing the task, each as a clause such as "it has 2 commits not merged into main". */
export const removalRisks = hostOperation({
  method: 'task.risks',
  surfaces: ['dashboard'],
  request: taskParams.extend(leftoversChoice),
  response: z.array(z.string()),
  async beforeHost({ project_root: folder, task: ref }) {
    // One that still runs may have lost its file. The removal itself then makes this check.
    const task = readCatalog(openRepository(folder)).tasks.find((each) => isNamedBy(each, ref));
    if (task) await refuseIfWorkIsOpen(task);
  },
  inHost: ({ leftovers: ends, ...address }, { queues, supervisor, callerPid }) =>
    queues.withTask(address, async ({ task, run }) =>
      findRisks(task, run !== undefined, await supervisor.leftoversOf(task, { ends, callerPid }).staying()),
    ),
});
