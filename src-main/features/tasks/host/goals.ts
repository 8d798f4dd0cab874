import type { Goal } from '../../../contract/tasks/goals.ts';
import { isLive, type Attention } from '../../../contract/tasks/tasks.ts';
import type { Run } from './run.ts';

/** What a wait could be for, and holds now. The most telling comes first. */
export function goalsReachedBy({ session }: Run): Goal[] {
  const { status, attention, conduct } = session;
  if (!isLive(status)) return goalsAfterExit(status === 'stopped' ? null : attention);
  if (attention === 'needs_you') return ['needs_you'];
  if (conduct.turn.isOpen || session.isInTurn) return [];
  // An agent that has no hooks, was interrupted, or has had no prompt shows only by its stillness that it is free.
  return attention === 'done' || status === 'idle' ? ['done'] : [];
}

/** An agent that has gone needs nobody, whatever it last asked. */
export function goalsAfterExit(attention: Attention): Goal[] {
  return attention === 'done' ? ['exit', 'done'] : ['exit'];
}
