import type { Action } from '../../../contract/terminals/usage.ts';
import { nameOf } from '../../../core/processes/describe.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { missingProof } from '../abandonment/abandonment.ts';
import { signsOf } from '../abandonment/signs.ts';
import type { Dossier } from '../assessment/dossier.ts';
import { doubtAbout } from '../ledger/blind-spots.ts';
import { consequencesOfEnding, type Consequences } from '../ledger/consequences.ts';

/** What may be done about a process. `why` completes "since …". */
export interface Verdict {
  action: Action;
  why: string;
}

const ABANDONED: Verdict = {
  action: 'clean',
  why: 'nobody can reach it, nothing works for it, and it waits for nothing',
};

export function manual(why: string): Verdict {
  return { action: 'manual', why };
}

export function protectedVerdict({ whyProtected }: Dossier, subject: ObservedProcess): Verdict | null {
  const why = whyProtected(subject);
  return why === null ? null : { action: 'never', why };
}

/** Null for an agent that is proved abandoned, and for any other program, of which no proof is asked. */
export function whyAgentIsInUse(dossier: Dossier, subject: ObservedProcess): string | null {
  const isAgent = dossier.label(subject).kind === 'agent';
  return isAgent ? missingProof(signsOf(dossier, subject)) : null;
}

export function ownerVerdict(dossier: Dossier, owner: ObservedProcess, consequences: Consequences): Verdict {
  // An innocent server that inherited masters looks just like a leaker.
  if (dossier.label(owner).kind !== 'agent') return manual('it is not a known agent');
  const missing = missingProof(signsOf(dossier, owner));
  if (missing) return manual(missing);
  if (consequences.freed.size === 0) {
    return manual('other processes hold the same PTYs, so it would free none');
  }
  const objection = objectionTo(dossier, consequences);
  return objection ? manual(objection) : ABANDONED;
}

export function groupEntryVerdict(dossier: Dossier, entry: ObservedProcess): Verdict {
  const missing = whyAgentIsInUse(dossier, entry);
  return (
    protectedVerdict(dossier, entry) ?? manual(missing ?? 'it is one of a group, which is ended only by name')
  );
}

/** Judges one program's orphans, which go together. */
export function orphanVerdicts(dossier: Dossier, orphans: ObservedProcess[]): Map<ObservedProcess, Verdict> {
  const { ledger } = dossier;
  const verdicts = new Map(
    orphans.map((each) => [each, protectedVerdict(dossier, each) ?? verdictAlone(dossier, each)]),
  );
  const stillClean = (): ObservedProcess[] =>
    orphans.filter((each) => verdicts.get(each)?.action === 'clean');

  // Sparing one shell can pin another's PTY, so narrow the group until every member frees its own.
  let group: ObservedProcess[];
  do {
    group = stillClean();
    const consequences = consequencesOfEnding(ledger, group);
    const objection = objectionTo(dossier, consequences);
    for (const orphan of group) {
      const freesOwn = ledger.account(orphan).uses.some((pty) => consequences.freed.has(pty));
      if (!freesOwn) verdicts.set(orphan, manual('other processes hold its PTY, so it would free none'));
      else if (objection) verdicts.set(orphan, manual(objection));
    }
  } while (stillClean().length < group.length);
  return verdicts;
}

/**
 * Every `clean` verdict has to pass this. What was not read is no proof. And a hangup ends a process as surely
 * as a signal does, so it may reach only shells with nothing to lose.
 */
export function objectionTo(dossier: Dossier, { ended, hungUp, cutOff = [] }: Consequences): string | null {
  const doubt = ended.map((each) => doubtAbout(dossier, each)).find(Boolean);
  if (doubt) return doubt;

  for (const [user, pty] of hungUp) {
    const mayGo =
      dossier.ledger.isResting(user, pty) && !user.hasStalled && dossier.whyProtected(user) === null;
    if (!mayGo) return `ending it would hang up ${nameOf(dossier, user)} (PID ${user.pid})`;
  }
  // Its next read or write there would fail.
  const [job] = cutOff;
  return job ? `ending it would take the terminal from ${nameOf(dossier, job)} (PID ${job.pid})` : null;
}

function verdictAlone(dossier: Dossier, orphan: ObservedProcess): Verdict {
  // Here too, so that it does not hold back the rest of its group.
  const doubt = doubtAbout(dossier, orphan);
  if (doubt) return manual(doubt);
  if (dossier.label(orphan).kind === 'agent') {
    const missing = missingProof(signsOf(dossier, orphan));
    return missing ? manual(missing) : ABANDONED;
  }
  const { prompt } = dossier.ledger.account(orphan);
  if (prompt?.state !== 'orphaned') return manual('it may be a job that was left running on purpose');
  if (!prompt.quiet && prompt.master !== 'closed') return manual('its terminal was used recently');
  return { action: 'clean', why: 'it is an unreachable shell with nothing running' };
}
