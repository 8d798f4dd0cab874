import { readInvocation } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { isLeak, type Ledger, type Pty } from './ledger.ts';

// A program that opens terminals without close-on-exec, as node-pty 1.0.0 does, hands each new shell the
// masters of all the others. Those then stay allocated after their own tabs have closed.

/** An interactive shell has a master only by inheritance, and so has what it passed that master on to. */
export function hasOnlyInherited({ tree }: Ledger, holder: ObservedProcess, pty: Pty): boolean {
  const holdsMasterAlone = pty.masterHolders.includes(holder) && !pty.slaveHolders.includes(holder);
  const isShellThatHoldsIt = (each: ObservedProcess): boolean =>
    pty.masterHolders.includes(each) && readInvocation(each).interactiveShell;
  return holdsMasterAlone && (isShellThatHoldsIt(holder) || tree.ancestors(holder).some(isShellThatHoldsIt));
}

/** Whether it holds a leak, and none of that is its own doing. */
export function isMereHeir(ledger: Ledger, holder: ObservedProcess): boolean {
  const leaks = ledger.leaksHeldBy(holder).filter(isLeak);
  return leaks.length > 0 && leaks.every((pty) => hasOnlyInherited(ledger, holder, pty));
}

/** The other tabs' shells and jobs. What these heirs hold comes free only when those let go too. */
export function fellowHeirsOf(ledger: Ledger, subjects: ObservedProcess[]): ObservedProcess[] {
  const heirs = subjects.filter((each) => isMereHeir(ledger, each));
  const leaks = heirs.flatMap((heir) => ledger.leaksHeldBy(heir));
  const holders = new Set(leaks.flatMap(({ masterHolders }) => masterHolders));
  return [...holders].filter((holder) => !subjects.includes(holder) && isMereHeir(ledger, holder));
}
