import type { ObservedProcess } from '../processes/observation.ts';
import type { Labeller } from '../processes/programs.ts';
import type { Ledger, Pty } from './ledger.ts';

export interface Consequences {
  freed: Set<Pty>;
  /** Other processes that would be hung up, each with the PTY that it is on. */
  hungUp: Map<ObservedProcess, Pty>;
}

/**
 * Plays out the end of some processes. A PTY hangs up when its last master closes or its session's
 * leader exits. That ends the processes it controls, which may hold the last master of another.
 */
export function consequencesOfEnding(ledger: Ledger, targets: ObservedProcess[]): Consequences {
  const gone = new Set(targets);
  const hungUp = new Map<ObservedProcess, Pty>();
  const touched = new Set<Pty>();
  const allGone = (holders: ObservedProcess[]): boolean => holders.every((holder) => gone.has(holder));

  for (const leaver of gone) {
    const { holdsMaster, owns, uses } = ledger.account(leaver);
    const hangups = [
      ...holdsMaster.filter((pty) => allGone(pty.masterHolders)),
      ...uses.filter((pty) => leaver.leadsSession && leaver.controllingPty === pty.id),
    ];
    for (const pty of [...holdsMaster, ...owns, ...uses]) touched.add(pty);
    for (const pty of hangups) {
      for (const user of pty.users) {
        const readsEndOfFile = ledger.account(user).prompt === pty;
        const getsSignal = user.controllingPty === pty.id && !user.ignoresHangup;
        if (gone.has(user) || !(readsEndOfFile || getsSignal)) continue;
        gone.add(user);
        hungUp.set(user, pty);
      }
    }
  }

  const freed = [...touched].filter(
    (pty) => pty.owner && allGone(pty.masterHolders) && allGone(pty.slaveHolders),
  );
  return { freed: new Set(freed), hungUp };
}

/** A hangup ends a process as surely as a signal does, so it may reach only shells with nothing to lose. */
export function findBystander(
  ledger: Ledger,
  label: Labeller,
  { hungUp }: Consequences,
): ObservedProcess | null {
  for (const [user, pty] of hungUp) {
    const { protectedBy, isHonk } = label(user);
    const isOrphanedShell = pty.state === 'orphaned' && ledger.account(user).prompt !== null;
    const isResting = pty.state === 'idle' || isOrphanedShell;
    if (protectedBy || isHonk || !isResting) return user;
  }
  return null;
}
