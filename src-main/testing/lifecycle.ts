import { TERMINALS } from '../features/handovers.ts';
import { leftoverService } from '../features/leftovers/for-tasks.ts';
import { foreseeMerge } from '../features/tasks/finishing/foresight.ts';
import { mergeInSteps } from '../features/tasks/finishing/merge-steps.ts';
import { Progress } from '../features/tasks/finishing/progress.ts';
import * as removing from '../features/tasks/lifecycle/remove.ts';
import { TaskLeftovers } from '../features/tasks/processes/leftovers.ts';

// A merge and a removal, with the real processes that the session host would hand them.

export const leftoversOf = (task, wish) => new TaskLeftovers(leftoverService(TERMINALS), task, wish);

/** Returns its notes. With `isRunning`, the task has an agent, and `onStop` is what that does as it exits. */
export async function mergeIntoBase(task, { isRunning, onStop, ...job } = {}) {
  const stopAgent = async () => {
    isRunning = false;
    await onStop?.();
  };
  const inTurn = (work) =>
    work({ task, leftovers: leftoversOf(task, job), stopAgent: isRunning ? stopAgent : undefined });
  return (await mergeInSteps({ progress: new Progress(), env: process.env, inTurn, ...job })).notes;
}

export const previewMerge = (task, choices = {}) =>
  foreseeMerge(task, choices, { isRunning: choices.isRunning, leftovers: leftoversOf(task, choices) });

export const removeAndArchive = (task, removal) =>
  removing.removeAndArchive(task, { ...removal, leftovers: leftoversOf(task, removal) });

export const findRisks = async (task, isRunning) =>
  removing.findRisks(task, isRunning, await leftoversOf(task).find());
