import { isLive, nameOf, type ProjectSummary, type TaskSummary } from '../../../contract/tasks/tasks.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { firstFew, label, type Tool } from '../tool.ts';

const MAX_TASKS = 20;
const MAX_PROBLEMS = 5;

export const tasksTool: Tool<ProjectSummary[]> = {
  name: 'tasks',
  title: 'Agent tasks',
  description:
    'Lists the agent tasks of `honk agency` in every repository, first those that wait for a person and those that run. It changes nothing.',
  isReadOnly: true,

  present(projects) {
    const tasks = projects.flatMap((project) => project.tasks);
    const waiting = tasks.filter(({ attention }) => attention !== null);
    const live = tasks.filter(({ status }) => isLive(status));
    const { shown, omitted } = firstFew([...new Set([...waiting, ...live, ...tasks])], MAX_TASKS);
    const allProblems = projects.flatMap((project) => project.problems);
    const problems = firstFew(allProblems, MAX_PROBLEMS);
    return {
      summary: `${plural(tasks.length, 'task')}. Running: ${live.length}. Waiting for a person: ${waiting.length}.`,
      data: {
        tasks: shown.map(describeTask),
        tasks_omitted: omitted,
        problems: problems.shown,
        problems_omitted: problems.omitted,
      },
    };
  },
};

function describeTask(task: TaskSummary): Record<string, unknown> {
  const { status, attention, exit_code } = task;
  return {
    name: label(nameOf(task)),
    title: label(task.title),
    repository: label(task.project_root),
    agent: label(task.agent),
    status,
    attention,
    exit_code,
  };
}
