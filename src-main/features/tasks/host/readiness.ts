import { setTimeout as delay } from 'node:timers/promises';
import { isLive } from '../../../contract/tasks/tasks.ts';
import { isBlank } from '../terminal/questions.ts';
import type { Session } from '../terminal/session.ts';

/** An agent that has drawn its input, and then nothing for this long, has no more to load or to ask. */
const SETTLED_MS = 1000;
/** One that shows nothing, or never stops moving, is tried after this. Its screen still has to show the text. */
const LONGEST_START_MS = 30_000;
/** Neither the end of a set-up nor a pause in the drawing is an event. */
const LOOK_AGAIN_MS = 100;

/**
 * Waits until an agent that has just started reads its terminal. Before that the terminal itself echoes a text,
 * which would pass for the agent's showing it. It also returns when the agent has ended or needs a person.
 */
export async function untilReady(session: Session, signal: AbortSignal): Promise<void> {
  while (isLive(session.status) && session.attention !== 'needs_you' && !isReady(session)) {
    await delay(LOOK_AGAIN_MS);
    signal.throwIfAborted();
  }
}

function isReady({ conduct, screen, status }: Session): boolean {
  const { program, turn, changedAt } = conduct;
  const startedAt = program.startedAt();
  if (startedAt === null) return false;
  const view = screen.view();
  if (Date.now() - startedAt > LONGEST_START_MS) return true;
  // A shell reads later what is typed ahead, but shows only at its prompt whether it takes pastes.
  if (program.kind === 'shell') return !isBlank(view) || status === 'idle';
  if (conduct.owesFirstTurn) return false;
  if (turn.wasReported && (turn.isOpen || conduct.attention === 'done') && program.hasPrompt) return true;

  const hasSettled = Date.now() - Math.max(changedAt, startedAt) > SETTLED_MS;
  if (program.kind === 'reporting') return view.takesPastes && (hasSettled || conduct.wasTypedTo);
  return conduct.wasTypedTo || status === 'idle' || (hasSettled && changedAt > startedAt && !isBlank(view));
}
