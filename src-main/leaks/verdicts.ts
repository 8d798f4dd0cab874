import type { Action } from '../contract/leaks/usage.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import { consequencesOfEnding, findBystander, type Consequences } from './consequences.ts';
import { signOfUse } from './in-use.ts';
import { tasksOf, type Survey } from './survey.ts';

/** What may be done about a process. `why` completes "since …". */
export interface Verdict {
  action: Action;
  why: string;
}

export function manual(why: string): Verdict {
  return { action: 'manual', why };
}

export function ownerVerdict(survey: Survey, owner: ObservedProcess, consequences: Consequences): Verdict {
  const { ledger, label, policy } = survey;
  // An innocent server that inherited masters looks just like a leaker.
  if (label(owner).kind !== 'agent') return manual('it is not a known agent');
  const [task] = tasksOf(survey, owner);
  if (task) return manual(`it works on the task ${task}, which was left running on purpose`);
  const sign = signOfUse(ledger, owner, policy.settings.pty.idle_after_secs);
  if (sign) return manual(`it is in use: ${sign}`);
  if (consequences.freed.size === 0) {
    return manual('other processes hold the same PTYs, so it would free none');
  }
  return objectionTo(survey, consequences) ?? { action: 'clean', why: 'it is an agent that nobody is using' };
}

/** Judges one program's orphans, which go together or not at all. */
export function orphanVerdicts(survey: Survey, orphans: ObservedProcess[]): Map<ObservedProcess, Verdict> {
  const { ledger } = survey;
  const verdicts = new Map(orphans.map((orphan) => [orphan, verdictAlone(survey, orphan)]));
  const stillClean = (): ObservedProcess[] =>
    orphans.filter((each) => verdicts.get(each)?.action === 'clean');

  // Sparing one shell can pin another's PTY, so narrow the group until every member frees its own.
  let group: ObservedProcess[];
  do {
    group = stillClean();
    const consequences = consequencesOfEnding(ledger, group);
    const objection = objectionTo(survey, consequences);
    for (const orphan of group) {
      const freesOwn = ledger.account(orphan).uses.some((pty) => consequences.freed.has(pty));
      if (!freesOwn) verdicts.set(orphan, manual('other processes hold its PTY, so it would free none'));
      else if (objection) verdicts.set(orphan, objection);
    }
  } while (stillClean().length < group.length);
  return verdicts;
}

function verdictAlone({ ledger }: Survey, orphan: ObservedProcess): Verdict {
  const { prompt } = ledger.account(orphan);
  if (prompt?.state !== 'orphaned') return manual('it may be a job that was left running on purpose');
  if (!prompt.quiet && prompt.master !== 'closed') return manual('its terminal was used recently');
  return { action: 'clean', why: 'it is an unreachable shell with nothing running' };
}

function objectionTo({ ledger, label }: Survey, consequences: Consequences): Verdict | null {
  const bystander = findBystander(ledger, label, consequences);
  return bystander && manual(`ending it would hang up PID ${bystander.pid}`);
}
