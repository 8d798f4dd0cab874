import { addressOf } from '../../../../contract/tasks/requests.ts';
import { nameOf } from '../../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../../contract/text/display-text.ts';
import { connectHost, ensureHost, THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import type { Host } from '../../../../features/tasks/client/connection.ts';
import { markInterrupted } from '../../../../features/tasks/lifecycle/interruption.ts';
import { readTask } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { runningTasks } from '../../../../features/tasks/operations/running.ts';
import { stopTask } from '../../../../features/tasks/operations/stop.ts';
import { hasCodeOf, refusal } from '../../../../features/tasks/refusals/refusal.ts';
import { isEarlierVersion } from '../../../../system/installation.ts';
import { ifPossible } from '../../../../system/log.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, oneLine } from './action.ts';

export const start = action('daemon start', async () => {
  const wasRunning = (await connectHost()) !== null;
  return describe(await ensureHost(), !wasRunning);
});

export const status = action('daemon status', async () => describe(await connectHost(), false));

/** Task by task first, so that no agent is left without a host to list it and to end it. */
export const stop = action('daemon stop', async ({ force }: { force?: boolean }) => {
  const host = await connectHost();
  if (!host) return describe(null, false);

  const running = await runningTasks.run(undefined, THIS_PROCESS);
  const stops = running.map((task) =>
    stopTask.run({ ...addressOf(task), force }, THIS_PROCESS).then(
      () => [],
      (error: unknown) => {
        const failure = { task: nameOf(task), folder: task.project_root, cause: errorMessage(error) };
        return [{ ...failure, hasLeftovers: hasCodeOf(error, 'leftovers') }];
      },
    ),
  );
  const failures = (await Promise.all(stops)).flat();
  const survivors = await runningTasks.run(undefined, THIS_PROCESS);
  const survives = (task: string, folder: string): boolean =>
    survivors.some((each) => nameOf(each) === task && each.project_root === folder);
  const stopped = running.filter((task) => !task.stranded && !survives(nameOf(task), task.project_root));
  // To the host, of whatever version, these were a person's stops.
  for (const task of stopped) {
    ifPossible(`mark ${nameOf(task)} as interrupted`, () => markInterrupted(readTask(addressOf(task))));
  }
  const stillRunning = failures.filter(({ task, folder }) => survives(task, folder));
  if (stillRunning.length > 0) throw refusal('hostHasAgents', { failures: stillRunning });

  await host.stop();
  const withLeftovers = failures.filter(({ hasLeftovers }) => hasLeftovers);
  if (withLeftovers.length > 0) throw refusal('leftoversAfterShutdown', { failures: withLeftovers });
  return describe(null, true);
});

function describe(host: Host | null, changed: boolean): CommandResult {
  if (!host) return oneLine('daemon: stopped', { running: false }, changed);
  const { version, pid, socket_path: socket } = host.status;
  const line = `daemon: running (v${version}, pid ${pid}, socket ${socket})`;
  const notes = host.isOlder || isEarlierVersion(version) ? [refusal('olderHost').message] : undefined;
  return oneLine(line, { running: true, ...host.status, notes }, changed);
}
