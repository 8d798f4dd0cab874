import type { Leftover } from '../../src-main/contract/leftovers/leftovers.ts';

// Which leftovers each button acts on.

export function canEnd({ action }: Leftover): boolean {
  return action !== 'never';
}

/** Neither kept nor protected. Only these are ticked in bulk, and only these can be kept. */
export function isLoose({ action }: Leftover): boolean {
  return action === 'clean' || action === 'manual';
}

/** One that a setting keeps is let go only in Settings. */
export function canUnkeep({ action, kept_by: keptBy }: Leftover): boolean {
  return action === 'kept' && keptBy === 'pid';
}
