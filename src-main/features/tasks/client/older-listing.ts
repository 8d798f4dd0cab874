import * as z from 'zod';
import { briefSchema, projectSchema, summarySchema } from '../../../contract/tasks/tasks.ts';
import type { ProjectSummary, TaskList } from '../../../contract/tasks/tasks.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import type { Host } from './connection.ts';

// An older host's tasks have to be found before they can be attached to or stopped. Every protocol has
// `task.status` and `host.projects`, but with fewer fields.

const NO_STATE = {
  attention: null,
  exit_code: null,
  hung_up: false,
  was_merged: false,
  port: null,
  interrupted: false,
  attached_by: null,
};
const listSchema = z.object({
  tasks: z.array(summarySchema.partial().extend(briefSchema.shape)),
  problems: z.array(z.string()),
});
const projectsSchema = z.array(projectSchema.partial().extend({ ...listSchema.shape, root: z.string() }));

export async function tasksOfOlderHost(host: Host, request: { project_root: string }): Promise<TaskList> {
  return completed(await host.call('task.status', request, listSchema), request.project_root);
}

export async function projectsOfOlderHost(host: Host): Promise<ProjectSummary[]> {
  const projects = await host.call('host.projects', null, projectsSchema);
  const defaults = { agents: [], missing: false, removed: [] };
  return projects.map((each) => ({ ...defaults, ...each, ...completed(each, each.root) }));
}

function completed({ tasks, problems }: z.infer<typeof listSchema>, home: string): TaskList {
  const summaries = tasks.map((task) => {
    const place = { branch: branchOf(task), worktree: worktreeOf({ ...task, home }), project_root: home };
    return { ...NO_STATE, agent: '', base_branch: '', ...place, ...task };
  });
  return { tasks: summaries, problems };
}
