import { homedir } from 'node:os';
import path from 'node:path';
import type { ChangedFile, FilePatch, MergePreview, TaskChanges } from '../../../contract/tasks/changes.ts';
import { promptProblem, type NewTaskParams, type TaskAddress } from '../../../contract/tasks/requests.ts';
import type {
  ProjectSummary,
  RemovalOutcome,
  TaskChoices,
  TaskOutcome,
} from '../../../contract/tasks/tasks.ts';
import type { Still } from '../../../contract/tasks/terminal.ts';
import { capitalised, errorMessage } from '../../../contract/text/display-text.ts';
import { loginEnvironment, readLogin } from '../../../system/login-environment.ts';
import { isRefusal, refusal } from '../errors.ts';
import { isNamedBy, readCatalog } from '../lifecycle/catalog.ts';
import * as changes from '../lifecycle/changes.ts';
import { taskChoices } from '../lifecycle/create.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { previewMerge } from '../lifecycle/merge-plan.ts';
import { refuseIfWorkIsOpen } from '../lifecycle/remove.ts';
import { readPrompt } from '../lifecycle/task-file.ts';
import type { Change, ParamsOf, ResultOf } from '../protocol.ts';
import { changeTask } from './changing.ts';
import { connectHost } from './host-client.ts';
import { readProjects, readScreen, readTask } from './reading.ts';

// What the app does with tasks. Only what a person clicks may start the host.

const WITHOUT_PROFILE =
  'Your shell’s profile failed or took too long, so Honk lacks the PATH that it sets. Mend that, and restart Honk.';

export function projects(): Promise<ProjectSummary[]> {
  return inPlainWords(async () => readProjects(await connectHost()));
}

export function repository(typed: string): Promise<TaskChoices> {
  return inPlainWords(async () => taskChoices(openRepository(folderOf(typed)), await loginEnvironment()));
}

export async function newTask(params: NewTaskParams): Promise<TaskAddress> {
  const problem = promptProblem(params.body ?? '');
  if (problem) throw new Error(asSentence(problem));
  const { id, slug } = await change('task.new', params);
  const address = { project_root: params.project_root, task: { id, slug } };
  return { ...address, project_root: readTask(address).home };
}

export async function startTask(params: ParamsOf<'task.start'>): Promise<TaskOutcome> {
  try {
    return await change('task.start', params);
  } catch (error) {
    const { message, cause } = error as Error;
    const isMissing = isRefusal(cause, 'spawn') && message.includes('was not found');
    if (!isMissing || !(await readLogin()).hasFailed) throw error;
    throw new Error(`${message} ${WITHOUT_PROFILE}`, { cause: error });
  }
}

export function stopTask(params: ParamsOf<'task.stop'>): Promise<TaskOutcome> {
  return change('task.stop', params);
}

export function mergePreview(address: TaskAddress): Promise<MergePreview> {
  return inPlainWords(async () => previewMerge(readTask(address), await loginEnvironment()));
}

export function mergeTask(params: ParamsOf<'task.merge'>): Promise<TaskOutcome> {
  return change('task.merge', params);
}

export async function removalRisks(params: TaskAddress): Promise<string[]> {
  await inPlainWords(async () => {
    // One that still runs may have lost its file. The removal itself then makes this check.
    const task = readCatalog(openRepository(params.project_root)).tasks.find((each) =>
      isNamedBy(each, params.task),
    );
    if (task) await refuseIfWorkIsOpen(task);
  });
  return change('task.risks', params);
}

export function removeTask(params: ParamsOf<'task.remove'>): Promise<RemovalOutcome> {
  return change('task.remove', params);
}

export function restoreTask(params: TaskAddress): Promise<TaskOutcome> {
  return change('task.restore', params);
}

export function taskPrompt(address: TaskAddress): Promise<string> {
  return inPlainWords(async () => readPrompt(readTask(address)));
}

export function taskScreen(address: TaskAddress): Promise<Still | null> {
  return inPlainWords(async () => readScreen(await connectHost(), address));
}

export function taskChanges(address: TaskAddress): Promise<TaskChanges> {
  return inPlainWords(async () => changes.taskChanges(readTask(address), await loginEnvironment()));
}

export function fileDiff(params: TaskAddress & Pick<ChangedFile, 'path' | 'old_path'>): Promise<FilePatch> {
  return inPlainWords(async () => changes.filePatch(readTask(params), params, await loginEnvironment()));
}

function change<Name extends Change>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
  return inPlainWords(() => changeTask(method, params, loginEnvironment));
}

/** As a person types or pastes it, with no shell to tidy it. */
function folderOf(typed: string): string {
  const folder = typed.trim().replace(/^~(?=\/|$)/, () => homedir());
  if (path.isAbsolute(folder)) return path.resolve(folder);
  throw refusal('params', 'give the whole path of the repository, beginning with / or ~/');
}

async function inPlainWords<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const { data } = error as { data?: { plain?: string } };
    throw new Error(asSentence(errorMessage(data?.plain ?? error)), { cause: error });
  }
}

/** One that ends in a command gets no full stop, which would be copied with it. */
function asSentence(message: string): string {
  const isFinished = /\.$|: (git|honk) [^.]*$/.test(message);
  return `${capitalised(message)}${isFinished ? '' : '.'}`;
}
