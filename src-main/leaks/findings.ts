import type { FindingKind, ProgramKind } from '../contract/leaks/usage.ts';
import type { Settings } from '../contract/settings/settings.ts';
import { describeDuration, plural } from '../contract/text/quantities.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { Account, Ledger } from './ledger.ts';

export interface Suspicion {
  kind: FindingKind;
  reason: string;
}

export function findSuspects(
  ledger: Ledger,
  kindOf: (subject: ObservedProcess) => ProgramKind,
  limits: Settings['pty'],
): Map<ObservedProcess, Suspicion> {
  const manyOrphaned = ledger.ptys.filter(({ state }) => state === 'orphaned').length > limits.threshold;
  const suspects = new Map<ObservedProcess, Suspicion>();
  for (const subject of ledger.tree.all) {
    const account = ledger.account(subject);
    const suspicion =
      (account.owns.length > 0 && suspectOwner(account, kindOf(subject) === 'agent', limits)) ||
      suspectOrphan(account, manyOrphaned);
    if (suspicion) suspects.set(subject, suspicion);
  }
  return suspects;
}

function suspectOwner({ owns }: Account, isAgent: boolean, limits: Settings['pty']): Suspicion | null {
  const { threshold } = limits;
  const quietSpell = describeDuration(limits.idle_after_secs);
  const leaked = owns.filter(({ state }) => state === 'leaked').length;
  const idle = owns.filter(({ state }) => state === 'idle').length;
  const stale = owns.filter(({ state, quiet }) => state === 'active' && quiet).length;

  if (leaked > (isAgent ? threshold : 2 * threshold)) {
    return { kind: 'leak', reason: `holds ${plural(leaked, 'PTY')} that no process is using` };
  }
  if (isAgent && leaked + idle > threshold) {
    const shells = `keeps ${plural(idle, 'shell')} that nobody has touched for ${quietSpell}`;
    return {
      kind: 'idle_shells',
      reason: leaked ? `${shells}, and ${plural(leaked, 'unused PTY')}` : shells,
    };
  }
  if (isAgent && stale > 2 * threshold) {
    return {
      kind: 'stale',
      reason: `runs programs on ${plural(stale, 'PTY')} that were silent for ${quietSpell}`,
    };
  }
  return null;
}

function suspectOrphan({ prompt, uses }: Account, manyOrphaned: boolean): Suspicion | null {
  if (prompt?.state === 'orphaned') {
    return { kind: 'orphan', reason: 'waits at a prompt on a terminal that nobody can reach' };
  }
  // One such process is probably a disowned job; only a crowd suggests a leak.
  if (manyOrphaned && uses.some(({ state }) => state === 'orphaned')) {
    return { kind: 'orphan', reason: 'runs on a terminal that nobody can reach' };
  }
  return null;
}
