import type { PtyState, StateCounts, Usage } from './usage.ts';

/** The ledger's states, with those that a person is shown apart from them. */
export type ShownState = PtyState | 'kept' | 'unattributed';
export type ShownCounts = Partial<Record<ShownState, number>>;

/** In words that follow a count, in the order in which they are listed. */
export const STATE_NAMES: Record<ShownState, string> = {
  active: 'in use',
  idle: 'idle',
  orphaned: 'unreachable',
  leaked: 'leaked',
  kept: 'kept by Honk',
  unattributed: 'out of Honk’s sight',
};

export const STATE_MEANINGS: Record<ShownState, string> = {
  active: 'a program runs in it',
  idle: 'only a shell that nobody has touched for a while',
  orphaned: 'something still runs in it, but its window or tab is gone',
  leaked: 'held open, though nothing uses it',
  kept: 'left open so that others could be freed safely',
  unattributed: 'held by a process that Honk may not read',
};

/** What a release had to leave stands apart from what has leaked. */
export function withKeptApart(states: StateCounts, kept: number): StateCounts & { kept?: number } {
  return kept > 0 ? { ...states, leaked: states.leaked - kept, kept } : states;
}

export function countsOfMachine(usage: Usage): ShownCounts {
  return { ...withKeptApart(usage.states, usage.kept_ptys), unattributed: usage.unattributed_ptys };
}

/** The states that any terminal is in, and those that are `also` wanted. */
export function statesIn(counts: ShownCounts, also: ShownState[] = []): ShownState[] {
  return (Object.keys(STATE_NAMES) as ShownState[]).filter((state) => counts[state] || also.includes(state));
}

/** "2 in use, 412 leaked" */
export function describeStates(counts: ShownCounts): string {
  const phrases = statesIn(counts).map((state) => `${counts[state]} ${STATE_NAMES[state]}`);
  return phrases.join(', ');
}
