import type { Outcome } from '../../contract/remedies/result.ts';
import type { SignalTarget } from '../../contract/remedies/target.ts';
import { GRACE_SECS } from '../../contract/remedies/wording.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { ifPossible } from '../../system/log.ts';
import { readInvocation } from '../processes/invocation.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { Scanner } from '../processes/scanner.ts';
import type { ActContext } from './remedy.ts';
import { exitsBy, sendSignal, type Signal } from './signal.ts';

/** The one way to end a process: one signal to its PID, and then a wait. */
export async function endProcess(target: SignalTarget, { scanner }: ActContext): Promise<Outcome> {
  const failure = sendSignal(target, target.signal);
  if (failure) return failure;
  // A stopped process would keep the signal pending, and die whenever someone next continued it.
  if (target.stopped) sendSignal(target, 'SIGCONT');

  const hasExited = await exitsBy(scanner, target, performance.now() + GRACE_SECS * SECOND_MS);
  if (!hasExited) return survival(target, scanner);
  const summary = target.signal === 'SIGKILL' ? 'was forced to quit' : 'has ended';
  return { outcome: 'ended', success: true, summary };
}

/** An interactive shell ignores SIGTERM. A subshell that it forked has its arguments, but not that habit. */
export function politeSignalFor(subject: ObservedProcess): Signal {
  const isInteractive = readInvocation(subject).interactiveShell && !subject.forkedWithoutExec;
  return isInteractive ? 'SIGHUP' : 'SIGTERM';
}

/** A background job that touches its terminal while it tidies up is stopped again, half-way out. */
async function survival({ pid }: SignalTarget, scanner: Scanner): Promise<Outcome> {
  const now = await ifPossible(`scan PID ${pid} again`, () => scanner.scan('quick'));
  const isStopped = now?.tree.get(pid)?.state === 'stopped';
  const summary = isStopped
    ? `is stopped ${GRACE_SECS} s after it was asked to end, and may exit as soon as it is continued`
    : `is still running ${GRACE_SECS} s after it was asked to end`;
  return { outcome: 'survived', success: false, summary };
}
