import { promptProblem } from '../../../contract/tasks/requests.ts';
import type { Sent } from '../../../contract/tasks/steering.ts';
import { isLive } from '../../../contract/tasks/tasks.ts';
import { refusal } from '../refusals/refusal.ts';
import { asIdleCommands, asPlainText } from '../terminal/paste.ts';
import { untilSession } from '../terminal/until.ts';
import { Deadline } from './deadline.ts';
import { goalsReachedBy } from './goals.ts';
import type { Run } from './run.ts';

const ONLY_SHOWN = 'Its agent is a plain shell, so the request was only shown there, and not run.';

export interface SendWish {
  text: string;
  force?: boolean | null;
  has_quotes?: boolean | null;
  start?: boolean | null;
  wait?: boolean | null;
  timeout_secs?: number | null;
  /** For the agent, if it has to be started. */
  env: NodeJS.ProcessEnv;
  /** It aborts when the caller has gone. A prompt that has not been typed by then is dropped. */
  hangup?: AbortSignal;
}

/** The text as an agent gets it, or a refusal. */
export function promptFrom(given: string): string {
  const text = asPlainText(given);
  const problem = text === '' ? 'there is no text to send' : promptProblem(text);
  if (problem) throw refusal('badParams', { cause: problem });
  return text;
}

export async function sendTo(first: Run, wish: SendWish): Promise<Sent> {
  const deadline = new Deadline(wish.timeout_secs, wish.hangup);
  try {
    const { run, notes } = await deliver(first, wish, deadline.signal).catch((error: unknown) => {
      const ranOut = deadline.hasPassed && error === deadline.signal.reason;
      throw ranOut ? refusal('timedOutBeforeSending', { task: first.name }) : error;
    });
    if (wish.wait) {
      const hasReachedAny = (): boolean => goalsReachedBy(run).length > 0;
      await untilSession(run.session, hasReachedAny, deadline.signal);
      if (!hasReachedAny()) throw refusal('timedOutInTurn', { task: run.name });
    }
    return { ...run.brief, attention: run.session.attention, notes };
  } finally {
    deadline.cancel();
  }
}

/**
 * Agents differ in whether a prompt in mid-turn joins that turn or begins the next. So one that is to be waited for
 * is held back until it can have a turn of its own.
 */
async function deliver(
  run: Run,
  wish: SendWish,
  signal: AbortSignal,
): Promise<{ run: Run; notes: string[] }> {
  const { session } = run;
  const isDefused = wish.has_quotes && session.conduct.program.kind === 'shell';
  const text = isDefused ? asIdleCommands(wish.text) : wish.text;
  const delivery = { text, force: wish.force ?? false, needsOwnTurn: wish.wait ?? false, signal };
  while (isLive(session.status)) {
    const notes = await run.prompter.deliver(delivery);
    if (notes) return { run, notes: isDefused ? [...notes, ONLY_SHOWN] : notes };
    const isFree = (): boolean => !session.isInTurn || session.attention === 'needs_you';
    await untilSession(session, () => !session.isHungUp && isFree(), signal);
    signal.throwIfAborted();
  }
  const next = await run.successor;
  if (next) return deliver(next, wish, signal);
  throw refusal('nobodyToSendTo', { task: run.name, status: session.status });
}
