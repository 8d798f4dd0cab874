import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Ledger, Pty } from './ledger.ts';

export interface Consequences {
  freed: Set<Pty>;
  /** The targets that would be ended. */
  ended: ObservedProcess[];
  /** Other processes that would be hung up, each with the PTY that it is on. */
  hungUp: Map<ObservedProcess, Pty>;
  /** Processes that would live on, but have their terminal taken away by the kernel. */
  cutOff?: ObservedProcess[];
}

/**
 * Plays out the end of some processes. A PTY hangs up when its last master closes or its session's
 * leader exits. That ends the processes it controls, which may hold the last master of another.
 * On macOS the leader's exit also takes the slave from whatever survives.
 */
export function consequencesOfEnding(ledger: Ledger, targets: ObservedProcess[]): Consequences {
  const gone = new Set(targets);
  const hungUp = new Map<ObservedProcess, Pty>();
  const touched = new Set<Pty>();
  const revoked = new Set<Pty>();
  const allGone = (holders: ObservedProcess[]): boolean => holders.every((holder) => gone.has(holder));

  for (const leaver of gone) {
    const { holdsMaster, uses } = ledger.account(leaver);
    const led = uses.filter((pty) => leaver.leadsSession && leaver.controllingPty === pty.id);
    const hangups = [...holdsMaster.filter((pty) => allGone(pty.masterHolders)), ...led];
    for (const pty of led) if (pty.isRevokedWithLeader) revoked.add(pty);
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
    (pty) => pty.owner && allGone(pty.masterHolders) && (revoked.has(pty) || allGone(pty.slaveHolders)),
  );
  const cutOff = new Set([...revoked].flatMap(({ users }) => users.filter((user) => !gone.has(user))));
  return { freed: new Set(freed), ended: targets, hungUp, cutOff: [...cutOff] };
}
