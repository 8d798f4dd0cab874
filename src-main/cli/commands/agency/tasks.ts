import { statusName, type TaskList, type TaskSummary } from '../../../contract/sessions/tasks.ts';
import { escapeControls } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { callHost, ensureHost } from '../../../sessions/client/host-client.ts';
import { agencyPath, findProjectRoot, initProject, worktreeOf } from '../../../sessions/layout.ts';
import { findTaskFile } from '../../../sessions/tasks/task-file.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, oneLine, taskAt } from './action.ts';

/** Fixed, and not fitted to the tasks, since scripts read this table. */
const WIDTHS = { id: 4, slug: 20, state: 10 };

interface NewFlags {
  title?: string;
  baseBranch: string;
  label?: string[];
  agent: string;
}

export const init = action('init', async () => {
  const root = findProjectRoot(process.cwd());
  initProject(root);
  return oneLine(`initialized .agency at ${agencyPath(root)}`, { path: agencyPath(root) }, true);
});

export const create = action('new', async ({ title, baseBranch, label, agent }: NewFlags, slug) => {
  const params = {
    project_root: findProjectRoot(process.cwd()),
    slug,
    title: title ?? slug,
    base_branch: baseBranch,
    labels: label ?? [],
    agent,
  };
  const task = await call<TaskSummary>('task.new', params);
  return oneLine(`${task.id} ${task.slug} ${task.title}`, task, true);
});

export const start = action('start', async (_flags, operand) =>
  changedTo(await call('task.start', { ...taskAt(operand), env: process.env })),
);

export const stop = action('stop', async ({ force }: { force?: boolean }, operand) =>
  changedTo(await call('task.stop', { ...taskAt(operand), force })),
);

export const remove = action('rm', async ({ force }: { force?: boolean }, operand) => {
  const { id, slug } = await call<TaskSummary>('task.remove', { ...taskAt(operand), force });
  return oneLine(`${id} ${slug} Removed`, { id, slug }, true);
});

export const path = action('path', async (_flags, operand) => {
  const { project_root: root, task } = taskAt(operand);
  const folder = worktreeOf(root, findTaskFile(root, task));
  return oneLine(folder, { path: folder }, false);
});

export const status = action('status', async () => {
  const list = await call<TaskList>('task.status', { project_root: findProjectRoot(process.cwd()) });
  const row = (id: string, slug: string, state: string, title: string): string =>
    `${id.padEnd(WIDTHS.id)} ${slug.padEnd(WIDTHS.slug)} ${state.padEnd(WIDTHS.state)} ${escapeControls(title)}\n`;
  return {
    code: 'ok',
    summary: plural(list.tasks.length, 'task'),
    facts: { ...list },
    render() {
      const rows = list.tasks.map((task) =>
        row(String(task.id), task.slug, statusName(task.status), task.title),
      );
      process.stdout.write([row('ID', 'SLUG', 'STATUS', 'TITLE'), ...rows].join(''));
      for (const problem of list.problems) process.stderr.write(`skipped ${problem}\n`);
    },
  };
});

async function call<Result>(method: string, params: object): Promise<Result> {
  await ensureHost();
  return callHost<Result>(method, params);
}

function changedTo(task: TaskSummary): CommandResult {
  return oneLine(`${task.id} ${task.slug} ${statusName(task.status)}`, task, true);
}
