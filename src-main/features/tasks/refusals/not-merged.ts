import { nameOf } from '../../../contract/tasks/tasks.ts';
import { branchOf, worktreeOf, type TaskPlace } from '../layout.ts';
import type { MergeFacts, NotMerged, Obstacle, OBSTACLES } from './merge-obstacles.ts';
import { isRefusal, refusal } from './refusal.ts';

type Kind = keyof typeof OBSTACLES;
type OwnFacts<Of extends Kind> = Omit<Parameters<(typeof OBSTACLES)[Of]>[0], keyof MergeFacts>;
type FactsOf<Of extends Kind> = keyof OwnFacts<Of> extends never ? [] : [OwnFacts<Of> & object];
type Merged = TaskPlace & { base_branch: string };

/** The refusal of a merge, for one obstacle. */
export function notMerged<Of extends Kind>(task: Merged, kind: Of, ...[facts]: FactsOf<Of>): Error {
  return refusal('notMerged', factsOf(task, { kind, facts }, []));
}

/** Gathers what stands in a merge's way, so that one refusal can name it all. */
export class Obstacles {
  readonly #task: Merged;
  readonly #found: Obstacle[] = [];

  constructor(task: Merged) {
    this.#task = task;
  }

  /** Each as the facts of a refusal for it alone. */
  get each(): NotMerged[] {
    return this.#found.map((obstacle) => factsOf(this.#task, obstacle, []));
  }

  add<Of extends Kind>(kind: Of, ...[facts]: FactsOf<Of>): void {
    this.#found.push({ kind, facts });
  }

  /** Null when the work met an obstacle, which is then among these. */
  async attempt<Result>(work: () => Promise<Result>): Promise<Result | null> {
    try {
      return await work();
    } catch (error) {
      if (!isRefusal(error, 'notMerged')) throw error;
      this.#found.push(...error.data.facts.obstacles);
      return null;
    }
  }

  refuseIfAny(): void {
    const [first, ...others] = this.#found;
    if (first) throw refusal('notMerged', factsOf(this.#task, first, others));
  }
}

function factsOf(task: Merged, obstacle: Obstacle, others: Obstacle[]): NotMerged {
  return {
    task: nameOf(task),
    branch: branchOf(task),
    base: task.base_branch,
    worktree: worktreeOf(task),
    obstacle,
    obstacles: [obstacle, ...others],
  };
}
