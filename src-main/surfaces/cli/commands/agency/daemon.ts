import { addressOf } from '../../../../contract/tasks/requests.ts';
import { nameOf } from '../../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../../contract/text/display-text.ts';
import { connectHost, ensureHost, type Host } from '../../../../features/tasks/client/host-client.ts';
import { runningTasks } from '../../../../features/tasks/client/running.ts';
import { isRefusal, refusal } from '../../../../features/tasks/errors.ts';
import type { RunningEntry } from '../../../../features/tasks/protocol.ts';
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

  const stops = (await runningTasks(host)).map((task) => stopTask(host, task, force));
  const failures = (await Promise.all(stops)).filter((failure) => failure !== null);
  const survivors = await runningTasks(host);
  const stubborn = failures.filter(({ task }) => survivors.some((each) => isSameEntry(each, task)));
  if (stubborn.length > 0) {
    throw refusal('transition', `the session host goes on running. ${explain(stubborn)}`);
  }

  await host.stop();
  const withLeftovers = failures.filter(({ error }) => isRefusal(error, 'leftovers'));
  if (withLeftovers.length > 0) {
    throw refusal('leftovers', `the session host has stopped. ${explain(withLeftovers)}`);
  }
  return describe(null, true);
});

interface Failure {
  task: RunningEntry;
  error: unknown;
}

function stopTask(host: Host, task: RunningEntry, force?: boolean): Promise<Failure | null> {
  return host.call('task.stop', { ...addressOf(task), force, caller_pid: process.pid }).then(
    () => null,
    (error: unknown) => ({ task, error }),
  );
}

function isSameEntry(one: RunningEntry, other: RunningEntry): boolean {
  return one.project_root === other.project_root && nameOf(one) === nameOf(other);
}

function explain(failures: Failure[]): string {
  return failures
    .map(({ task, error }) => `${nameOf(task)} in ${task.project_root}: ${errorMessage(error)}`)
    .join('. ');
}

function describe(host: Host | null, changed: boolean): CommandResult {
  if (!host) return oneLine('daemon: stopped', { running: false }, changed);
  const { version, pid, socket_path: socket } = host.status;
  return oneLine(
    `daemon: running (v${version}, pid ${pid}, socket ${socket})`,
    { running: true, ...host.status },
    changed,
  );
}
