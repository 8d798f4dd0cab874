import type { FeatureStatus } from '../../contract/monitor/status.ts';
import { isLive } from '../../contract/tasks/tasks.ts';
import { ATTENTION_PHRASES, repositoryName, waitingTasks } from '../../contract/tasks/waiting.ts';
import { plural } from '../../contract/text/quantities.ts';
import { readProjects } from './client/host-client.ts';

export async function statusOfTasks(): Promise<FeatureStatus> {
  const tasks = (await readProjects()).flatMap((project) => project.tasks);
  const [first, ...others] = waitingTasks(tasks);
  const interrupted = tasks.filter((task) => task.interrupted).length;
  if (!first && interrupted > 0) {
    return {
      health: 'attention',
      summary: `${plural(interrupted, 'task')} can be resumed, after a reboot or a stop of the task service`,
      count: interrupted,
      next: { run: ['honk', 'agency', 'recover'], summary: 'Resume what was running' },
    };
  }
  if (!first) {
    const running = tasks.filter(({ status }) => isLive(status)).length;
    const summary =
      running > 0 ? `${plural(running, 'task')} running, and none waits for you` : 'No task is running';
    return { health: 'ok', summary, count: 0 };
  }
  const rest =
    others.length > 0 ? `, and ${others.length} more ${others.length === 1 ? 'waits' : 'wait'}` : '';
  return {
    health: 'attention',
    summary: `${first.label} in ${repositoryName(first.root)} ${ATTENTION_PHRASES[first.attention]}${rest}`,
    count: others.length + 1,
    next: { run: ['honk', 'agency', 'status', '--all'], summary: 'See the tasks' },
  };
}
