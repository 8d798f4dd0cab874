import { refusal } from '../errors.ts';
import { createTask } from '../lifecycle/create.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { mergeTask } from '../lifecycle/merge.ts';
import { readLastScreen } from '../lifecycle/record.ts';
import { removalRisks, removeTask } from '../lifecycle/remove.ts';
import { restoreTask } from '../lifecycle/restore.ts';
import { stateWithoutSession } from '../lifecycle/summary.ts';
import { briefOf } from '../lifecycle/task.ts';
import { refuseIfOccupied } from '../processes/agent-mark.ts';
import { refuseIfLeftovers } from '../processes/leftovers.ts';
import type { Method } from '../protocol.ts';
import { listProject } from './listing.ts';
import type { Handlers } from './methods.ts';
import { runToStop } from './required-run.ts';
import { Starter, type HostParts } from './starter.ts';
import { stopAgent, stopAtLast } from './stop-agent.ts';

export function taskHandlers(host: HostParts): Pick<Handlers, Extract<Method, `task.${string}`>> {
  const { registry, changes, turns } = host;
  const starter = new Starter(host);
  return {
    'task.new': (params) =>
      turns.inRepository(params.project_root, async () => {
        const repository = openRepository(params.project_root);
        const running = registry.runsIn(repository).map(({ task }) => task);
        return briefOf(await createTask(repository, params, running), 'draft');
      }),

    'task.status': ({ project_root: folder }) => listProject(registry, folder),

    'task.start': (params) =>
      starter.start(params, { env: params.env ?? process.env, fresh: params.fresh ?? false }),

    'task.restart': (params) =>
      starter.restart('pid' in params ? registry.addressOfAgent(params.pid) : params),

    // Out of turn, so that a runaway agent does not wait for another task's checkout.
    async 'task.stop'(params) {
      const located = registry.locate(params);
      // A second stop says again what the first one left.
      if (!located.run) {
        await refuseIfOccupied(located.task);
        await refuseIfLeftovers(located.task, params.caller_pid);
      }
      const run = await runToStop(located);
      await stopAgent(run, params.force ?? false).finally(() => changes.announce());
      await refuseIfLeftovers(run.task, params.caller_pid);
      return { ...briefOf(run.task, run.session.status), notes: [] };
    },

    'task.screen'(params) {
      const { task, run } = registry.locate(params);
      return run ? run.session.screen.still() : readLastScreen(task);
    },

    'task.hook'({ worktree, event }) {
      const run = registry.all.findLast((each) => each.worktree === worktree);
      if (!run) throw refusal('taskNotFound', `no task is running in ${worktree}`);
      run.hear(event);
      return true;
    },

    'task.merge': ({ squash, tip, env, caller_pid: callerPid, ...address }) =>
      turns.withTask(address, async ({ task, run }) => {
        const notes = await mergeTask(task, {
          squash,
          tip,
          callerPid,
          isRunning: run !== undefined,
          env: env ?? undefined,
        });
        return { ...briefOf(task, 'merged'), notes };
      }),

    'task.risks': (params) =>
      turns.withTask(params, ({ task, run }) => removalRisks(task, run !== undefined, params.caller_pid)),

    'task.remove': ({ force, accepted, caller_pid: callerPid, ...address }) =>
      turns.withTask(address, async ({ task, run }) => {
        const status = run ? 'stopped' : (await stateWithoutSession(task)).status;
        // A person who has only confirmed a removal wants an agent to have its chance to save first.
        const stop = run && (() => (accepted ? stopAtLast(run) : stopAgent(run, true)));
        const removal = await removeTask(task, { force, accepted, callerPid, stopAgent: stop });
        return { ...briefOf(task, status), ...removal };
      }),

    'task.restore': ({ project_root: folder, task: ref, env }) =>
      turns.inRepository(folder, () => restoreTask(openRepository(folder), ref, env ?? undefined)),
  };
}
