import { statusName } from '../../../contract/tasks/tasks.ts';
import { capitalised } from '../../../contract/text/display-text.ts';
import { refusal } from '../errors.ts';
import { stateWithoutSession } from '../lifecycle/summary.ts';
import type { Task } from '../lifecycle/task.ts';
import { refuseIfOccupied } from '../processes/agent-mark.ts';
import type { Located } from './registry.ts';
import type { Run } from './run.ts';

const NOT_RUNNING = 'This task is not running.';

export async function runToStop({ task, run }: Located): Promise<Run> {
  if (run) return run;
  throw refusal('transition', `invalid transition: ${await statusAtRest(task)} -> Stopped`, NOT_RUNNING);
}

export async function runToAttach({ task, run }: Located): Promise<Run> {
  if (!run) {
    throw refusal(
      'attach',
      `cannot attach: task is not running (status: ${await statusAtRest(task)})`,
      NOT_RUNNING,
    );
  }
  if (!run.session.isHungUp) return run;
  const problem = 'its terminal was closed by a stop, and its agent has not ended';
  throw refusal(
    'attach',
    `cannot attach: ${problem}. End it with: honk agency stop --force ${run.name}`,
    `${capitalised(problem)}.`,
  );
}

/** A task whose screen shows the client's own would be shown in it in turn, and their output would go round for ever. */
export function refuseIfRing(target: Run, inside: string | null | undefined, runs: Run[]): void {
  const runIn = (worktree?: string | null): Run | undefined =>
    runs.findLast((run) => run.worktree === worktree);
  const around = new Set<Run>();
  let run = runIn(inside);
  while (run && !around.has(run)) {
    around.add(run);
    run = runIn(run.session.watcher?.inside);
  }
  if (!around.has(target)) return;
  throw refusal(
    'attach',
    `cannot attach: this shell is being shown inside ${target.name}. Detach to get back to it`,
  );
}

async function statusAtRest(task: Task): Promise<string> {
  await refuseIfOccupied(task);
  return statusName((await stateWithoutSession(task)).status);
}
