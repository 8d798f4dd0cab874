import { nameOf, statusName } from '../../../../contract/tasks/tasks.ts';
import type { ProjectSummary, TaskList, TaskSummary } from '../../../../contract/tasks/tasks.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { shellText } from '../../../../contract/text/shell.ts';
import { ensureHost, THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { taskList } from '../../../../features/tasks/operations/list.ts';
import { projects as allProjects } from '../../../../features/tasks/operations/projects.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, printNotes } from './action.ts';
import { folderOf, type RepoFlag } from './operand.ts';

/** Fixed, and not fitted to the tasks, since scripts read this table. */
const WIDTHS = { id: 4, slug: 20, state: 10 };

export const run = action('status', async (flags: RepoFlag & { all?: boolean }) => {
  if (flags.all) {
    await ensureHost();
    return ofAll(await allProjects.run(undefined, THIS_PROCESS));
  }
  const list = await taskList.run({ project_root: folderOf(flags) }, THIS_PROCESS);
  const summary = plural(list.tasks.length, 'task');
  return { code: 'ok', summary, facts: list, render: () => printTable(list) };
});

function ofAll(known: ProjectSummary[]): CommandResult {
  const projects = known.filter(({ tasks, problems }) => tasks.length + problems.length > 0);
  const tasks = projects.flatMap((project) => project.tasks);
  const problems = projects.flatMap((project) => project.problems);
  return {
    code: 'ok',
    summary: `${plural(tasks.length, 'task')} in ${plural(projects.length, 'project')}`,
    facts: { tasks, problems, projects: projects.map(({ root, missing }) => ({ root, missing })) },
    render() {
      if (projects.length === 0) printTable({ tasks, problems });
      for (const [index, project] of projects.entries()) {
        const heading = project.missing ? `${project.root} (moved or deleted)` : project.root;
        process.stdout.write(`${index > 0 ? '\n' : ''}${escapeControls(heading)}\n`);
        printTable(project);
        if (project.missing) printNotes(project.tasks.map(howToStop));
      }
    },
  };
}

function printTable({ tasks, problems }: TaskList): void {
  const rows = tasks.map((task) =>
    row(String(task.id), task.slug, statusName(task.status), `${task.title}${remarkOn(task)}`),
  );
  process.stdout.write([row('ID', 'SLUG', 'STATUS', 'TITLE'), ...rows].join(''));
  printNotes(problems.map((problem) => `skipped ${problem}`));
}

function row(id: string, slug: string, state: string, title: string): string {
  return `${id.padEnd(WIDTHS.id)} ${slug.padEnd(WIDTHS.slug)} ${state.padEnd(WIDTHS.state)} ${escapeControls(title)}\n`;
}

/** After the title, so that the columns stay where scripts expect them. */
function remarkOn(task: TaskSummary): string {
  const { attention, exit_code: exitCode } = task;
  if (task.hung_up) return '  [ignored a stop]';
  if (task.was_merged) return '  [no longer all merged]';
  // Piped, the row of a failed task stays as scripts know it.
  if (exitCode && process.stdout.isTTY) return `  [exit code ${exitCode}]`;
  if (attention) return attention === 'done' ? '  [done]' : '  [needs you]';
  return '';
}

function howToStop(task: TaskSummary): string {
  return `Stop it with: ${shellText(['honk', 'agency', 'stop', nameOf(task), '--repo', task.project_root])}`;
}
