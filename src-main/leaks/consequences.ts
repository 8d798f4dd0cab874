import type { ObservedProcess } from '../processes/observation.ts';
import type { Ledger, Pty } from './ledger.ts';

export interface Consequences {
  freed: Set<Pty>;
  /** The targets that would be ended. */
  ended: ObservedProcess[];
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
    const { holdsMaster, uses } = ledger.account(leaver);
    const hangups = [
      ...holdsMaster.filter((pty) => allGone(pty.masterHolders)),
      ...uses.filter((pty) => leaver.leadsSession && leaver.controllingPty === pty.id),
    ];
    for (const pty of ledger.heldBy(leaver)) touched.add(pty);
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
  return { freed: new Set(freed), ended: targets, hungUp };
}
