import { groupBy } from '../contract/collections.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import { consequencesOfEnding, type Consequences } from './consequences.ts';
import type { Finding } from './findings.ts';
import { createProtection, type Protection } from './protection.ts';
import type { Survey } from './survey.ts';
import { manual, orphanVerdicts, ownerVerdict, type Verdict } from './verdicts.ts';

export interface JudgedFinding extends Finding, Verdict {
  /** Findings with the same group are shown and ended together. */
  group: string;
  /** Of ending its whole group. */
  consequences: Consequences;
}

/** A survey with a verdict on every process: all that a report or a plan is made from. */
export interface Assessment extends Survey {
  findings: Map<ObservedProcess, JudgedFinding>;
  verdict(subject: ObservedProcess): Verdict;
}

type Entry = [ObservedProcess, Finding];
type JudgedEntry = [ObservedProcess, JudgedFinding];

export function assess(survey: Survey): Assessment {
  const protect = createProtection(survey.ledger.tree, survey.label, survey.policy);
  const entries = [...survey.findings];
  const owners = entries.filter(([, { kind }]) => kind !== 'orphan');
  const orphans = entries.filter(([, { kind }]) => kind === 'orphan');
  const orphansByProgram = groupBy(orphans, ([orphan]) => survey.label(orphan).name);

  const findings = new Map([
    ...owners.map((entry) => judgeOwner(survey, protect, entry)),
    ...[...orphansByProgram].flatMap(([name, group]) => judgeOrphans(survey, protect, name, group)),
  ]);
  return {
    ...survey,
    findings,
    verdict: (subject) => findings.get(subject) ?? protect(subject) ?? manual('it is not a suspected leak'),
  };
}

function judgeOwner(survey: Survey, protect: Protection, [owner, finding]: Entry): JudgedEntry {
  const consequences = consequencesOfEnding(survey.ledger, [owner]);
  const verdict = protect(owner) ?? ownerVerdict(survey, owner, consequences);
  return [owner, { ...finding, ...verdict, group: `${owner.pid}:${owner.startId}`, consequences }];
}

/** A program's orphans make one group for each action. */
function judgeOrphans(survey: Survey, protect: Protection, name: string, entries: Entry[]): JudgedEntry[] {
  const unprotected = entries.map(([orphan]) => orphan).filter((orphan) => !protect(orphan));
  const verdicts = orphanVerdicts(survey, unprotected);
  const judged = entries.flatMap(([orphan, finding]) => {
    const verdict = verdicts.get(orphan) ?? protect(orphan);
    return verdict ? [{ orphan, finding, verdict }] : [];
  });

  return [...groupBy(judged, ({ verdict }) => verdict.action)].flatMap(([action, members]) => {
    const together = members.map(({ orphan }) => orphan);
    const shared = {
      group: `${action}:${name}`,
      consequences: consequencesOfEnding(survey.ledger, together),
    };
    return members.map(({ orphan, finding, verdict }): JudgedEntry => [
      orphan,
      { ...finding, ...verdict, ...shared },
    ]);
  });
}
