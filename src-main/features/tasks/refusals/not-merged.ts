import { nameOf } from '../../../contract/tasks/tasks.ts';
import { branchOf, worktreeOf, type TaskPlace } from '../layout.ts';
import type { MergeFacts, OBSTACLES } from './merge-obstacles.ts';
import { refusal } from './refusal.ts';

type Obstacles = typeof OBSTACLES;
type OwnFacts<Kind extends keyof Obstacles> = Omit<Parameters<Obstacles[Kind]>[0], keyof MergeFacts>;

/** The refusal of a merge. It adds the facts that every obstacle shares. */
export function notMerged<Kind extends keyof Obstacles>(
  task: TaskPlace & { base_branch: string },
  kind: Kind,
  ...[facts]: keyof OwnFacts<Kind> extends never ? [] : [OwnFacts<Kind> & object]
): Error {
  const shared = {
    task: nameOf(task),
    branch: branchOf(task),
    base: task.base_branch,
    worktree: worktreeOf(task),
  };
  return refusal('notMerged', { ...shared, obstacle: { kind, facts } });
}
