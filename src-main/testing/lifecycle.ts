import { TERMINALS } from '../features/handovers.ts';
import { leftoverService } from '../features/leftovers/for-tasks.ts';
import * as merging from '../features/tasks/lifecycle/merge.ts';
import * as removing from '../features/tasks/lifecycle/remove.ts';
import { TaskLeftovers } from '../features/tasks/processes/leftovers.ts';

// A merge and a removal, with the real processes that the session host would hand them.

export const leftoversOf = (task, wish) => new TaskLeftovers(leftoverService(TERMINALS), task, wish);

export const mergeIntoBase = (task, merge) =>
  merging.mergeIntoBase(task, { ...merge, leftovers: leftoversOf(task, merge) });

export const removeAndArchive = (task, removal) =>
  removing.removeAndArchive(task, { ...removal, leftovers: leftoversOf(task, removal) });

export const findRisks = async (task, isRunning) =>
  removing.findRisks(task, isRunning, await leftoversOf(task).find());
