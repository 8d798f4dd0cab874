import type { Attempt, CarryingOn } from '../../../contract/remedies/result.ts';
import { keyOf, refOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf, type Scan } from '../../../core/processes/scan.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { exitsBy } from '../../../core/remedies/signal.ts';

/** A child that follows its parent out does so at once. One that does not is not waited for any longer. */
const FOLLOW_MS = 500;

/** Gives what ran under the ended processes a moment to go with them. */
export async function awaitDescendants(scanner: Scanner, before: Scan, attempts: Attempt[]): Promise<void> {
  const deadline = performance.now() + FOLLOW_MS;
  for (const descendant of attempts.flatMap((attempt) => descendantsOf(before, attempt))) {
    if (!(await exitsBy(scanner, refOf(descendant), deadline))) return;
  }
}

/** One signal ends one process, so a wrapper's server may still run, and hold its port. Undefined for none. */
export async function findCarryingOn(
  before: Scan,
  after: Scan,
  attempt: Attempt,
): Promise<CarryingOn[] | undefined> {
  const living = descendantsOf(before, attempt).flatMap((each) => after.tree.withKey(keyOf(each)) ?? []);
  if (living.length === 0) return undefined;
  const sockets = await after.details.sockets(living);
  return living.map((each) => ({
    ...refOf(each),
    name: nameOf(after, each),
    ports: [...new Set(sockets.get(each)?.ports)],
  }));
}

function descendantsOf({ tree }: Scan, attempt: Attempt): ObservedProcess[] {
  const ended = attempt.outcome === 'ended' && 'signal' in attempt ? tree.get(attempt.pid) : undefined;
  return ended ? tree.descendants(ended) : [];
}
