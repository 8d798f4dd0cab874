import type { Goal } from '../../../../contract/tasks/goals.ts';
import type { Waited } from '../../../../contract/tasks/steering.ts';
import { isLive, nameOf, statusName } from '../../../../contract/tasks/tasks.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { waitForTasks } from '../../../../features/tasks/operations/wait.ts';
import type { CommandResult } from '../../command-result.ts';
import { action } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

/** As timeout(1) has it. */
const EXIT_TIMED_OUT = 124;

interface WaitFlags extends RepoFlag {
  until?: Goal[];
  any?: boolean;
  timeout?: number;
}

export const run = action('wait', async (flags: WaitFlags, ...words) => {
  const { until, any, timeout: timeout_secs } = flags;
  const addresses = await Promise.all(words.map((word) => taskAt(flags, word)));
  const waited = await waitForTasks.run({ tasks: addresses, until, any, timeout_secs }, THIS_PROCESS);
  const reached = waited.tasks.filter((task) => task.reached !== null);
  const lines = reached.map((task) => `${task.id} ${task.slug} ${task.reached}`);
  const failure = failureOf(waited, until ?? []);
  return {
    code: 'ok',
    summary: lines.join(', '),
    facts: waited,
    ...failure,
    render(page) {
      for (const line of lines) process.stdout.write(`${line}\n`);
      return failure?.render?.(page);
    },
  };
});

export function timedOut(summary: string, facts: CommandResult['facts']): CommandResult {
  return { ...failed(summary, facts), code: 'timed_out', exitCode: EXIT_TIMED_OUT };
}

function failureOf(waited: Waited, until: Goal[]): CommandResult | null {
  if (waited.outcome === 'reached') return null;
  const others = waited.tasks.filter(({ reached }) => reached === null);
  if (waited.outcome === 'timed_out') {
    const names = others
      .filter(({ status }) => isLive(status))
      .map((task) => `${nameOf(task)}${task.attention === 'needs_you' ? ' (which needs you)' : ''}`);
    return timedOut(`wait timed out: still waiting for ${names.join(', ')}`, waited);
  }
  const gone = others
    .filter(({ status }) => !isLive(status))
    .map((task) => `${nameOf(task)} (${statusName(task.status)})`);
  return failed(`wait failed: ${gone.join(', ')} ended without reaching ${until.join(' or ')}`, waited);
}

function failed(summary: string, facts: CommandResult['facts']): CommandResult {
  const render = (): void => void process.stderr.write(`${summary}\n`);
  return { code: 'missed', summary, facts, exitCode: 1, failed: true, render };
}
