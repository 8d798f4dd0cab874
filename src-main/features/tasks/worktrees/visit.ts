import { promptProblem } from '../../../contract/tasks/requests.ts';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { VISITOR_MARK } from '../../../core/processes/details.ts';
import { loadAgencyConfig } from '../config.ts';
import { outsideAnyTask, taskVariables } from '../environment.ts';
import { worktreeOf } from '../layout.ts';
import { gitFor, readPrompt, type Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { isUnfinished } from './checkout.ts';
import { claimPorts } from './ports.ts';
import { hasWorktree, relink } from './relink.ts';

/** Where and how to run a person's own command, shell or check in a task. */
export interface Visit {
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** `env` is the person's. What runs with the result is not taken for the task's agent, nor for its leftover. */
export async function prepareVisit(task: Task, env: NodeJS.ProcessEnv): Promise<Visit> {
  await refuseWithoutWorktree(task);
  const body = readPrompt(task);
  const variables = taskVariables(task, {
    prompt: promptProblem(body) === null ? body : '',
    port: await claimPorts(task),
    inherited: env,
    added: loadAgencyConfig(task.repository.root, task.home).worktree.env,
  });
  const folder = worktreeOf(task);
  return { folder, env: { ...outsideAnyTask(env), ...variables, PWD: folder, [VISITOR_MARK]: '1' } };
}

export async function refuseWithoutWorktree(task: Task): Promise<void> {
  if (!isUnfinished(task)) await relink(gitFor(task), task);
  if (!hasWorktree(task) || isUnfinished(task)) throw refusal('noWorktree', { task: nameOf(task) });
}
