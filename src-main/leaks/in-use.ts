import { describeDuration, plural } from '../contract/text/quantities.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { Ledger } from './ledger.ts';

/** Gives the sign that an agent is still at work for someone, or null when there is none. */
export function signOfUse(ledger: Ledger, agent: ObservedProcess, idleAfterSecs: number): string | null {
  const { owns, uses } = ledger.account(agent);
  const active = owns.filter(({ state }) => state === 'active').length;
  if (active > 0) return `it has ${plural(active, 'active terminal')}`;

  const recently = `in the last ${describeDuration(idleAfterSecs)}`;
  if (uses.some(({ quiet }) => !quiet)) return `its own terminal was used ${recently}`;
  if (agent.holdsDevTty) return 'it has /dev/tty open';

  const onOwnedPtys = new Set(owns.flatMap(({ users }) => users));
  for (const descendant of ledger.tree.descendants(agent)) {
    if (onOwnedPtys.has(descendant)) continue;
    if (descendant.state === 'running') return `PID ${descendant.pid} is busy under it`;
    if (descendant.ageSecs <= idleAfterSecs) return `it started PID ${descendant.pid} ${recently}`;
  }
  return null;
}
