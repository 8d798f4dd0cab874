import { nothing } from '../../../core/operations/operation.ts';
import { TaskWatch } from '../watch.ts';
import { taskOperation } from './define.ts';
import { projects } from './projects.ts';

/** The list of `projects`, read by the monitor, so that the tray and the dashboard agree on which tasks wait. */
export const watchedProjects = taskOperation({
  surfaces: ['dashboard'],
  request: nothing,
  response: projects.response,
  run: (_request, { monitor }) => monitor.find(TaskWatch).readProjects(),
});
