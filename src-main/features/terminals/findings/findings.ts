import type { Settings } from '../../../contract/settings/settings.ts';
import { describeDuration, plural } from '../../../contract/text/quantities.ts';
import { STDERR, STDOUT, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Labeller } from '../../../core/processes/programs.ts';
import { isLeak, type Account, type Ledger, type Pty } from '../ledger/ledger.ts';
import { findGroupLeaks } from './group-leaks.ts';
import type { Leak } from './leak.ts';

/** Agents are known to leak. Other programs, and PTYs that still have users, get twice the threshold. */
const BENEFIT_OF_DOUBT = 2;

type Limits = Settings['pty'];

interface Knowledge {
  ledger: Ledger;
  label: Labeller;
}

export function findLeaks(ledger: Ledger, label: Labeller, limits: Limits): Map<ObservedProcess, Leak> {
  const manyOrphaned = ledger.ptys.filter(({ state }) => state === 'orphaned').length > limits.threshold;
  const findings = new Map<ObservedProcess, Leak>();
  for (const subject of ledger.tree.all) {
    const account = ledger.account(subject);
    const asOwner = account.owns.length > 0 ? ownerFinding({ ledger, label }, subject, limits) : null;
    const finding = asOwner ?? orphanFinding(account, manyOrphaned);
    if (finding) findings.set(subject, finding);
  }
  const limit = BENEFIT_OF_DOUBT * limits.threshold;
  return new Map([...findings, ...findGroupLeaks({ ledger, label, findings, limit })]);
}

function ownerFinding({ ledger, label }: Knowledge, owner: ObservedProcess, limits: Limits): Leak | null {
  const { owns } = ledger.account(owner);
  const isAgent = label(owner).kind === 'agent';
  const { threshold } = limits;
  const higherThreshold = BENEFIT_OF_DOUBT * threshold;
  const quietSpell = describeDuration(limits.idle_after_secs);
  const leaked = owns.filter(isLeak).length;
  const idle = owns.filter(({ state }) => state === 'idle').length;
  const stale = owns.filter(({ state, quiet }) => state === 'active' && quiet);

  if (leaked > (isAgent ? threshold : higherThreshold)) {
    return { kind: 'leak', reason: `holds ${plural(leaked, 'terminal')} that nothing uses` };
  }
  if (isAgent && leaked + idle > threshold) {
    const shells = `keeps ${plural(idle, 'shell')} that nobody has touched for ${quietSpell}`;
    return {
      kind: 'idle_shells',
      reason: leaked ? `${shells}, and ${plural(leaked, 'unused terminal')}` : shells,
    };
  }
  if (stale.length <= higherThreshold) return null;

  const pinned = stale.filter((pty) => isPinnedByHelpers(ledger, owner, pty));
  if (pinned.length > higherThreshold) {
    const helpers = [...new Set(pinned.flatMap(({ users }) => users))];
    const held = `holds ${plural(pinned.length, 'terminal')} that were silent for ${quietSpell}`;
    return { kind: 'stale', reason: `${held}, and that only background processes still use`, helpers };
  }
  if (!isAgent) return null;
  return {
    kind: 'stale',
    reason: `runs programs on ${plural(stale.length, 'terminal')} that were silent for ${quietSpell}`,
  };
}

/** Its session is over, and what is left on it has detached from the owner, as a helper that outlived its pane has. */
function isPinnedByHelpers({ tree }: Ledger, owner: ObservedProcess, pty: Pty): boolean {
  const isDetached = (user: ObservedProcess): boolean =>
    user !== owner && user.controllingPty !== pty.id && !tree.ancestors(user).includes(owner);
  // The client of a virtual serial port only reads it, or opens it by name. A helper was born with it.
  const hasAsOutput = ({ descriptors }: ObservedProcess): boolean =>
    descriptors?.some((each) => each.pty === pty.id && [STDOUT, STDERR].includes(each.fd)) ?? false;
  return pty.users.length > 0 && pty.users.every((user) => isDetached(user) && hasAsOutput(user));
}

function orphanFinding({ prompt, uses }: Account, manyOrphaned: boolean): Leak | null {
  if (prompt?.state === 'orphaned') {
    return { kind: 'orphan', reason: 'waits at a prompt on a terminal that nobody can reach' };
  }
  // One such process is probably a disowned job; only a crowd suggests a leak.
  if (manyOrphaned && uses.some(({ state }) => state === 'orphaned')) {
    return { kind: 'orphan', reason: 'runs on a terminal that nobody can reach' };
  }
  return null;
}
