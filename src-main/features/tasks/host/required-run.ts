import type { AttachParams } from '../../../contract/tasks/requests.ts';
import type { TaskStatus } from '../../../contract/tasks/tasks.ts';
import { stateWithoutSession } from '../lifecycle/summary.ts';
import type { Task } from '../lifecycle/task.ts';
import { refuseIfAgentElsewhere } from '../processes/agent-mark.ts';
import { refusal } from '../refusals/refusal.ts';
import type { Located, Registry } from './registry.ts';
import type { Run } from './run.ts';

export async function runToStop({ task, run }: Located): Promise<Run> {
  if (run) return run;
  throw refusal('cannotStop', { status: await statusWithoutRun(task) });
}

export async function runToAttach(registry: Registry, params: AttachParams): Promise<Run> {
  const { task, run } = registry.locate(params);
  if (!run) throw refusal('notRunning', { status: await statusWithoutRun(task) });
  if (run.session.isHungUp) throw refusal('hungUp', { task: run.name });
  // The two would each show the other, and their output would go round for ever.
  if (runsShowing(registry, params.inside).has(run)) throw refusal('shownInsideTask', { task: run.name });
  return run;
}

/** It refuses when the task's agent lives on outside this host. */
export async function statusWithoutRun(task: Task): Promise<TaskStatus> {
  await refuseIfAgentElsewhere(task);
  return (await stateWithoutSession(task)).status;
}

/** The run in this worktree, the run from inside which that one is attached, and so on outwards. */
function runsShowing(registry: Registry, worktree?: string | null): Set<Run> {
  const showing = new Set<Run>();
  let run = registry.runIn(worktree);
  while (run && !showing.has(run)) {
    showing.add(run);
    run = registry.runIn(run.session.watcher?.inside);
  }
  return showing;
}
