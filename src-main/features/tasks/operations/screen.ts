import { taskParams } from '../../../contract/tasks/requests.ts';
import { stillSchema } from '../../../contract/tasks/terminal.ts';
import { readTask } from '../lifecycle/known-projects.ts';
import { readLastScreen } from '../lifecycle/record.ts';
import { hostOperation } from './define.ts';

/** The screen as it is now, or as its agent left it. Null when there is none. */
export const taskScreen = hostOperation({
  method: 'task.screen',
  surfaces: ['agency', 'dashboard'],
  request: taskParams,
  response: stillSchema.nullable(),
  inHost(address, { registry }) {
    const { task, run } = registry.locate(address);
    return run ? run.session.screen.capture() : readLastScreen(task);
  },
  withoutHost: (address) => readLastScreen(readTask(address)),
});
