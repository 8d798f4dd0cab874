import type { DetailedTask } from '../../../../contract/tasks/details.ts';
import { nameOf, type ProjectSummary, type TaskSummary } from '../../../../contract/tasks/tasks.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { shellText } from '../../../../contract/text/shell.ts';
import { ensureHost, THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { withDetails } from '../../../../features/tasks/details/with-details.ts';
import { worktreeOf } from '../../../../features/tasks/layout.ts';
import { readTask } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { taskList } from '../../../../features/tasks/operations/list.ts';
import { projects as allProjects } from '../../../../features/tasks/operations/projects.ts';
import { usageError, type CommandResult } from '../../command-result.ts';
import { action, printNotes } from './action.ts';
import { folderOf, taskAt, type RepoFlag } from './operand.ts';
import { factsOf, tableOf } from './status-text.ts';

export const run = action('status', async (flags: RepoFlag & { all?: boolean }, word) => {
  if (flags.all && word !== '') throw usageError('name a task or give --all, and not both');
  if (word !== '') return ofOne(flags, word);
  if (flags.all) {
    await ensureHost();
    return ofAll(await allProjects.run(undefined, THIS_PROCESS));
  }
  const { tasks: listed, problems } = await taskList.run({ project_root: folderOf(flags) }, THIS_PROCESS);
  const tasks = await withDetails(listed, THIS_PROCESS);
  const summary = plural(tasks.length, 'task');
  return { code: 'ok', summary, facts: { tasks, problems }, render: () => printTable(tasks, problems) };
});

async function ofOne(flags: RepoFlag, word: string): Promise<CommandResult> {
  const address = await taskAt(flags, word);
  const worktree = worktreeOf({ ...address.task, home: address.project_root });
  const { tasks: listed } = await taskList.run({ project_root: folderOf(flags) }, THIS_PROCESS);
  const chosen = listed.filter((task) => task.worktree === worktree);
  // It is not listed when its file cannot be read, and this says why.
  if (chosen.length === 0) readTask(address);
  const tasks = await withDetails(chosen, THIS_PROCESS);
  return {
    code: 'ok',
    summary: plural(tasks.length, 'task'),
    facts: { tasks, problems: [] },
    render: () => void process.stdout.write(`${tableOf(tasks)}\n${tasks.map(factsOf).join('')}`),
  };
}

async function ofAll(known: ProjectSummary[]): Promise<CommandResult> {
  const projects = known.filter(({ tasks, problems }) => tasks.length + problems.length > 0);
  const tasks = await withDetails(
    projects.flatMap((project) => project.tasks),
    THIS_PROCESS,
  );
  const problems = projects.flatMap((project) => project.problems);
  return {
    code: 'ok',
    summary: `${plural(tasks.length, 'task')} in ${plural(projects.length, 'project')}`,
    facts: { tasks, problems, projects: projects.map(({ root, missing }) => ({ root, missing })) },
    render() {
      if (projects.length === 0) printTable([], []);
      const unprinted = [...tasks];
      for (const [index, project] of projects.entries()) {
        const heading = project.missing ? `${project.root} (moved or deleted)` : project.root;
        process.stdout.write(`${index > 0 ? '\n' : ''}${escapeControls(heading)}\n`);
        printTable(unprinted.splice(0, project.tasks.length), project.problems);
        if (project.missing) printNotes(project.tasks.map(howToStop));
      }
    },
  };
}

function printTable(tasks: DetailedTask[], problems: string[]): void {
  process.stdout.write(tableOf(tasks));
  printNotes(problems.map((problem) => `skipped ${problem}`));
  const isAnyInterrupted = tasks.some(({ interrupted }) => interrupted);
  if (isAnyInterrupted && process.stdout.isTTY) {
    printNotes(['Resume what was interrupted with: honk agency recover']);
  }
}

function howToStop(task: TaskSummary): string {
  return `Stop it with: ${shellText(['honk', 'agency', 'stop', nameOf(task), '--repo', task.project_root])}`;
}
