import { readInvocation } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { isLeak, type Ledger, type Pty } from './ledger.ts';

// A program that opens terminals without close-on-exec, as node-pty 1.0.0 does, hands each new shell the
// masters of all the others. Those then stay allocated after their own tabs have closed.

type Machine = Scan & { ledger: Ledger };

/** A job this young may be the next step of a loop, which has taken the place of the one that was named. */
const PASSING_SECS = 10;

/** Whether it is an interactive shell that was handed this master, or has it from such a shell above it. */
export function hasOnlyInherited(ledger: Ledger, holder: ObservedProcess, pty: Pty): boolean {
  const holdsMasterAlone = pty.masterHolders.includes(holder) && !pty.slaveHolders.includes(holder);
  const isHeirShell = (each: ObservedProcess): boolean =>
    pty.masterHolders.includes(each) &&
    readInvocation(each).interactiveShell &&
    predates(pty, ledger.account(each).terminal);
  return holdsMasterAlone && (isHeirShell(holder) || ledger.tree.ancestors(holder).some(isHeirShell));
}

/** zsh can open PTYs of its own, with `zpty`. Those are newer than the terminal that it runs on. */
function predates({ node }: Pty, terminal: Pty | null): boolean {
  return node !== null && node.stamp <= (terminal?.node?.stamp ?? -Infinity);
}

/** Whether it holds a leak, and none of that is its own doing. */
export function isMereHeir(ledger: Ledger, holder: ObservedProcess): boolean {
  const leaks = ledger.leaksHeldBy(holder).filter(isLeak);
  return leaks.length > 0 && leaks.every((pty) => hasOnlyInherited(ledger, holder, pty));
}

/** The other tabs' shells and jobs. What these heirs hold comes free only when those let go too. */
export function fellowHeirsOf({ ledger, policy }: Machine, subjects: ObservedProcess[]): ObservedProcess[] {
  const heirs = subjects.filter((each) => isMereHeir(ledger, each));
  const leaks = heirs.flatMap((heir) => ledger.leaksHeldBy(heir));
  const holders = new Set(leaks.flatMap(({ masterHolders }) => masterHolders));
  const others = [...holders].filter(
    (holder) => !subjects.includes(holder) && holder.pid !== policy.self.pid,
  );
  return others.filter((holder) => isMereHeir(ledger, holder));
}

/** What these heirs have only just started. Once they have let go, their next jobs inherit nothing. */
export function passingJobsOf(
  { ledger, protectionOf }: Machine,
  subjects: ObservedProcess[],
): ObservedProcess[] {
  const heirs = subjects.filter((each) => isMereHeir(ledger, each));
  const jobs = heirs.flatMap((heir) => ledger.tree.descendants(heir));
  return jobs.filter(
    (job) => job.ageSecs < PASSING_SECS && job.state !== 'stopped' && !protectionOf(job, 'alters'),
  );
}
