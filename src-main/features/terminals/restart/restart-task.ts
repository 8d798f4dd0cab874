import type { Outcome } from '../../../contract/remedies/result.ts';
import type { TaskTarget } from '../../../contract/remedies/target.ts';
import type { TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { displayText, errorMessage } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { isRunning } from '../../../core/remedies/signal.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { consequencesOfEnding } from '../ledger/consequences.ts';
import { commandFor, protectedPart, type TerminalRefusal } from '../remedies/refusals.ts';

export interface RunningTask {
  /** As `1-fix-login`, and fit to be shown. */
  name: string;
  /** What the session host started. */
  main: ObservedProcess;
}

/** The task that the session host runs this process for, itself or through its agent. */
export function runningTaskOf(
  { ledger, hosted, label }: Assessment,
  subject: ObservedProcess,
): RunningTask | null {
  const host = hosted && ledger.tree.get(hosted.pid);
  // The record outlives a host that was killed, and its PID may be another's by now.
  if (!host || !label(host).isHonk) return null;
  const main = [subject, ...ledger.tree.ancestors(subject)].find(({ parentPid }) => parentPid === host.pid);
  const terminal = main && ledger.account(main).terminal;
  const name = terminal && hosted.tasks[terminal.path];
  return main && name ? { name: displayText(name), main } : null;
}

/** What a hangup of the task ends. */
export function goingWith({ ledger }: Assessment, { main }: RunningTask): ObservedProcess[] {
  return [main, ...consequencesOfEnding(ledger, [main]).hungUp.keys()];
}

export function refuseTask(
  assessment: Assessment,
  task: RunningTask,
  subject: ObservedProcess,
): TerminalRefusal | null {
  const going = goingWith(assessment, task);
  if (!going.includes(subject)) {
    return { kind: 'outlivesHangup', facts: { task: task.name }, run: commandFor('clean', [subject]) };
  }
  // Honk as the agent's hook or MCP server comes back with the agent.
  const others = going.filter((each) => !assessment.label(each).isHonk);
  const facts = protectedPart(assessment, others);
  return facts && { kind: 'taskPartProtected', facts };
}

/** What a restart asks of the tasks feature. */
export interface SessionHost {
  /** Stops the task whose agent has this PID, and starts it again. */
  restartTask(pid: number): Promise<TaskOutcome>;
}

/** The host hangs up its own child, as for a stop, and records any signal that it takes. */
export async function restartTask(
  target: TaskTarget,
  scanner: Scanner,
  sessionHost: SessionHost,
): Promise<Outcome> {
  try {
    const { notes } = await sessionHost.restartTask(target.pid);
    const sentences = [`has ended, and task ${target.task} was started again`, ...notes];
    // Whoever shows a summary ends it with a full stop.
    const summary = sentences.map((sentence) => displayText(sentence).replace(/\.$/, '')).join('. ');
    return { outcome: 'restarted', success: true, summary };
  } catch (error) {
    const hasEnded = (await isRunning(scanner, target)) === false;
    const cause = errorMessage(error);
    if (!hasEnded) return { outcome: 'failed', success: false, summary: `was not restarted: ${cause}` };
    const summary = `has ended, but task ${target.task} did not start again: ${cause}`;
    return { outcome: 'ended', success: false, summary };
  }
}
