import type { Action } from '../../../contract/terminals/usage.ts';
import { putInWords } from '../../../contract/text/phrasebook.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { PROTECTIONS } from '../../../core/processes/protection.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import { missingProof } from '../abandonment/abandonment.ts';
import { signsOf } from '../abandonment/signs.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { doubtAbout } from '../ledger/blind-spots.ts';
import { consequencesOfEnding, type Consequences } from '../ledger/consequences.ts';

/** What may be done about a process. `why` completes "since …". */
export interface Verdict {
  action: Action;
  why: string;
  /** It is `never` only until the settings are fixed. */
  isSuspended?: boolean;
}

const ABANDONED: Verdict = {
  action: 'clean',
  why: 'nobody can reach it any more, and it has no work under way',
};

export function manual(why: string): Verdict {
  return { action: 'manual', why };
}

export function protectedVerdict({ protectionOf }: Assessment, subject: ObservedProcess): Verdict | null {
  const protection = protectionOf(subject);
  if (!protection) return null;
  const isSuspended = protection.kind === 'settingsBroken';
  return { action: 'never', why: putInWords(PROTECTIONS, protection), isSuspended };
}

/** Null for an agent that is proved abandoned, and for any other program, of which no proof is asked. */
export function whyAgentIsInUse(assessment: Assessment, subject: ObservedProcess): string | null {
  const isAgent = assessment.label(subject).kind === 'agent';
  return isAgent ? missingProof(signsOf(assessment, subject)) : null;
}

export function ownerVerdict(
  assessment: Assessment,
  owner: ObservedProcess,
  consequences: Consequences,
): Verdict {
  // An innocent server that inherited masters looks just like a leaker.
  if (assessment.label(owner).kind !== 'agent') return manual('it is not a known agent');
  const missing = missingProof(signsOf(assessment, owner));
  if (missing) return manual(missing);
  if (consequences.freed.size === 0) {
    return manual('other processes hold the same terminals, so it would free none');
  }
  const objection = objectionTo(assessment, consequences);
  return objection ? manual(objection) : ABANDONED;
}

export function groupEntryVerdict(assessment: Assessment, entry: ObservedProcess): Verdict {
  const missing = whyAgentIsInUse(assessment, entry);
  return (
    protectedVerdict(assessment, entry) ??
    manual(missing ?? 'it is one of a group, which is ended only when you choose it')
  );
}

/** Judges one program's orphans, which go together. */
export function orphanVerdicts(
  assessment: Assessment,
  orphans: ObservedProcess[],
): Map<ObservedProcess, Verdict> {
  const { ledger } = assessment;
  const verdicts = new Map(
    orphans.map((each) => [each, protectedVerdict(assessment, each) ?? verdictAlone(assessment, each)]),
  );
  const stillClean = (): ObservedProcess[] =>
    orphans.filter((each) => verdicts.get(each)?.action === 'clean');

  // Sparing one shell can pin another's PTY, so narrow the group until every member frees its own.
  let group: ObservedProcess[];
  do {
    group = stillClean();
    const consequences = consequencesOfEnding(ledger, group);
    const objection = objectionTo(assessment, consequences);
    for (const orphan of group) {
      const freesOwn = ledger.account(orphan).uses.some((pty) => consequences.freed.has(pty));
      if (!freesOwn) verdicts.set(orphan, manual('other processes hold its terminal, so it would free none'));
      else if (objection) verdicts.set(orphan, manual(objection));
    }
  } while (stillClean().length < group.length);
  return verdicts;
}

/**
 * Every `clean` verdict has to pass this. What was not read is no proof. And a hangup ends a process as surely
 * as a signal does, so it may reach only shells with nothing to lose.
 */
export function objectionTo(
  assessment: Assessment,
  { ended, hungUp, cutOff = [] }: Consequences,
): string | null {
  const doubt = ended.map((each) => doubtAbout(assessment, each)).find(Boolean);
  if (doubt) return doubt;

  for (const [user, pty] of hungUp) {
    const mayGo =
      assessment.ledger.isResting(user, pty) && !user.hasStalled && assessment.protectionOf(user) === null;
    if (!mayGo) return `ending it would also end ${nameOf(assessment, user)} (PID ${user.pid})`;
  }
  // A job that loses its terminal fails at its next read or write.
  const [job] = cutOff;
  return job ? `ending it would take the terminal from ${nameOf(assessment, job)} (PID ${job.pid})` : null;
}

function verdictAlone(assessment: Assessment, orphan: ObservedProcess): Verdict {
  // Here too, so that it does not hold back the rest of its group.
  const doubt = doubtAbout(assessment, orphan);
  if (doubt) return manual(doubt);
  if (assessment.label(orphan).kind === 'agent') {
    const missing = missingProof(signsOf(assessment, orphan));
    return missing ? manual(missing) : ABANDONED;
  }
  const { prompt } = assessment.ledger.account(orphan);
  if (prompt?.state !== 'orphaned') return manual('it may be a job that was left running on purpose');
  if (!prompt.quiet && prompt.master !== 'closed') return manual('its terminal was used recently');
  return { action: 'clean', why: 'it is an unreachable shell with nothing running' };
}
