import type { FilePatch, TaskChanges } from '../../contract/sessions/changes.ts';
import { addressOf, type NewTaskParams, type TaskAddress } from '../../contract/sessions/requests.ts';
import type { ProjectSummary, TaskChoices, TaskOutcome, TaskSummary } from '../../contract/sessions/tasks.ts';
import type { Still } from '../../contract/sessions/terminal.ts';
import { loginEnvironment } from '../../system/login-environment.ts';
import { callHost, ensureHost } from './host-client.ts';

async function ask<Result>(method: string, params: object): Promise<Result> {
  await ensureHost(loginEnvironment);
  return callHost<Result>(method, { ...params, env: await loginEnvironment() });
}

export const projects = (): Promise<ProjectSummary[]> => ask('host.projects', {});
export const repository = (folder: string): Promise<TaskChoices> => ask('task.choices', { folder });
export const newTask = async (params: NewTaskParams): Promise<TaskAddress> =>
  addressOf(await ask<TaskSummary>('task.new', params));
export const startTask = (params: TaskAddress): Promise<TaskOutcome> => ask('task.start', params);
export const stopTask = (params: TaskAddress): Promise<TaskOutcome> => ask('task.stop', params);
export const taskScreen = (params: TaskAddress): Promise<Still | null> => ask('task.screen', params);
export const taskChanges = (params: TaskAddress): Promise<TaskChanges> => ask('task.changes', params);
export const fileDiff = (params: TaskAddress): Promise<FilePatch> => ask('task.patch', params);
export const mergeTask = (params: TaskAddress): Promise<TaskOutcome> => ask('task.merge', params);
export const removalRisks = (params: TaskAddress): Promise<string[]> => ask('task.risks', params);
export const removeTask = (params: TaskAddress): Promise<TaskOutcome> => ask('task.remove', params);
