import type { Totals } from '../../../contract/remedies/plan.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { holdersOf, type Pty } from '../ledger/ledger.ts';

export function totalsOf({ ledger }: Assessment): Totals {
  return {
    total_ptys: ledger.ptys.filter(({ inOwnPool }) => inOwnPool).length,
    process_count: ledger.tree.all.filter((each) => ledger.ptysOf(each).length > 0).length,
  };
}

/** Counts only what these processes held, since the rest of the machine opens and closes its own meanwhile. */
export function countFreed(
  before: Assessment,
  after: Assessment,
  holders: ObservedProcess[],
  replaced: Pty[] = [],
): number {
  const held = new Set(holders.flatMap((each) => before.ledger.heldBy(each)));
  const remaining = new Map(after.ledger.ptys.map((pty) => [pty.id, pty]));
  for (const pty of replaced) held.delete(pty);
  return [...held].filter((pty) => wasFreed(pty, remaining.get(pty.id))).length;
}

/** An index that is back in use, by none of its old holders, was freed and given out again. */
function wasFreed(before: Pty, now: Pty | undefined): boolean {
  if (!now) return true;
  // A leaker that carries on gets back the very indexes that it gave up, each with a new node.
  const wasUntouched = before.state === 'leaked' && before.master === 'open' && now.master === 'open';
  if (wasUntouched && now.node?.stamp !== before.node?.stamp) return true;
  const oldPids = holdersOf(before).map(({ pid }) => pid);
  return now.owner !== null && !holdersOf(now).some(({ pid }) => oldPids.includes(pid));
}
