import type { TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { loadAgencyConfig } from '../config.ts';
import { isRefusal, refusal } from '../errors.ts';
import { createTask } from '../lifecycle/create.ts';
import { hideOwnFiles } from '../lifecycle/init.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { mergeTask } from '../lifecycle/merge.ts';
import { removalRisks, removeTask } from '../lifecycle/remove.ts';
import { restoreTask } from '../lifecycle/restore.ts';
import { readPrompt } from '../lifecycle/task-file.ts';
import { addressOfTask, briefOf, gitFor } from '../lifecycle/task.ts';
import { refuseIfLeftovers } from '../processes/leftovers.ts';
import type { Change, ParamsOf, ResultOf } from '../protocol.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
import { ensureHost, type Host } from './host-client.ts';
import { isRunning, readTask } from './reading.ts';
import { runningTasks } from './running.ts';

const UPGRADE =
  'The session host is of an earlier release. When its tasks can be stopped, run: honk agency daemon stop';

/** An earlier host keeps its agents, and the client does what that host cannot do safely. */
export const WITH_OLD_HOST: {
  [Name in Change]: (host: Host, params: ParamsOf<Name>) => Promise<ResultOf<Name>>;
} = {
  'task.new': async (_host, params) =>
    briefOf(await createTask(openRepository(params.project_root), params), 'draft'),
  'task.start': start,
  'task.stop': async (host, params) => {
    const outcome = await host.call('task.stop', params);
    await refuseIfLeftovers(readTask(params));
    return outcome;
  },
  'task.merge': async (host, params) => {
    const task = readTask(params);
    const notes = await mergeTask(task, {
      squash: params.squash,
      tip: params.tip,
      env: params.env ?? undefined,
      isRunning: await isRunning(host, task),
    });
    return { ...briefOf(task, 'merged'), notes };
  },
  'task.risks': async (host, params) => {
    const task = readTask(params);
    return removalRisks(task, await isRunning(host, task));
  },
  'task.remove': async (host, { force, accepted, ...address }) => {
    const task = readTask(address);
    const stop = (): Promise<unknown> => host.call('task.stop', { ...addressOfTask(task), force: true });
    const removal = await removeTask(task, {
      force,
      accepted,
      stopAgent: (await isRunning(host, task)) ? stop : undefined,
    });
    return { ...briefOf(task, task.status), ...removal };
  },
  'task.restore': (_host, { project_root: folder, task, env }) =>
    restoreTask(openRepository(folder), task, env ?? undefined),
};

async function start(host: Host, params: ParamsOf<'task.start'>): Promise<TaskOutcome> {
  const task = readTask(params);
  const config = loadAgencyConfig(task.repository.root, task.home);
  const hasPrompt = readPrompt(task) !== '';
  const hasNewSettings = Object.keys(config.worktree).length > 0 || config.default_agent !== undefined;
  if ((hasPrompt || hasNewSettings) && (await runningTasks(host)).length === 0) {
    await host.stop();
    const successor = await ensureHost(async () => params.env ?? process.env);
    return successor.call('task.start', params);
  }

  hideOwnFiles(task.repository);
  const notes = (await isRunning(host, task)) ? [] : await settleWorktree(gitFor(task), task);
  const outcome = await host
    .call('task.start', { ...params, ...addressOfTask(task) })
    .catch((error: unknown) => {
      // It takes a newer setting for a typo, and a newer preset for no agent.
      const isNewsToIt = isRefusal(error, 'file') || isRefusal(error, 'params');
      throw isNewsToIt ? refusal('spawn', `${errorMessage(error)}. ${UPGRADE}`) : error;
    });
  return {
    ...outcome,
    notes: hasPrompt ? [...notes, `The agent was not given the prompt. ${UPGRADE}`] : notes,
  };
}
