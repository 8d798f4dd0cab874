import { groupBy, type NonEmpty } from '../../../contract/collections.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Finding } from '../findings/findings.ts';
import {
  groupEntryVerdict,
  manual,
  orphanVerdicts,
  ownerVerdict,
  protectedVerdict,
  type Verdict,
} from '../findings/verdicts.ts';
import { consequencesOfEnding, type Consequences } from '../ledger/consequences.ts';
import type { Dossier } from './dossier.ts';

export interface JudgedFinding extends Finding, Verdict {
  /** Findings with the same group are shown and ended together. */
  group: string;
  /** Of ending its whole group. */
  consequences: Consequences;
}

/** A dossier with a verdict on every process: all that usage or a plan is made from. */
export interface Assessment extends Dossier {
  findings: Map<ObservedProcess, JudgedFinding>;
  verdict(subject: ObservedProcess): Verdict;
}

type Entry = [ObservedProcess, Finding];
type JudgedEntry = [ObservedProcess, JudgedFinding];

const NO_FINDING = manual('it is not a suspected leak');

export function assess(dossier: Dossier): Assessment {
  const cohorts = groupBy(dossier.findings, (entry) => cohortOf(dossier, entry));
  const findings = new Map([...cohorts].flatMap(([cohort, entries]) => judge(dossier, cohort, entries)));
  return {
    ...dossier,
    findings,
    verdict: (subject) => findings.get(subject) ?? protectedVerdict(dossier, subject) ?? NO_FINDING,
  };
}

/** Who is judged together: a program's orphans, the entries of a group leak, or one owner. */
function cohortOf({ label }: Dossier, [subject, { kind, program }]: Entry): string {
  if (kind === 'orphan') return `orphan:${label(subject).name}`;
  return program === undefined ? `${subject.pid}:${subject.startId}` : `leak:${program}`;
}

function judge(dossier: Dossier, cohort: string, entries: NonEmpty<Entry>): JudgedEntry[] {
  const [[first, finding]] = entries;
  const subjects = entries.map(([subject]) => subject);
  if (finding.kind === 'orphan') {
    const verdicts = orphanVerdicts(dossier, subjects);
    return groupByAction(dossier, cohort, entries, (orphan) => verdicts.get(orphan) ?? NO_FINDING);
  }
  if (finding.program !== undefined) {
    return groupByAction(dossier, cohort, entries, (entry) => groupEntryVerdict(dossier, entry));
  }
  const consequences = consequencesOfEnding(dossier.ledger, subjects);
  const verdict = protectedVerdict(dossier, first) ?? ownerVerdict(dossier, first, consequences);
  return [[first, { ...finding, ...verdict, group: cohort, consequences }]];
}

/** Only those with the same action can go together, so each action makes a group with its own consequences. */
function groupByAction(
  { ledger }: Dossier,
  cohort: string,
  entries: Entry[],
  verdictOn: (subject: ObservedProcess) => Verdict,
): JudgedEntry[] {
  const judged = entries.map(([subject, finding]) => ({
    subject,
    finding: { ...finding, ...verdictOn(subject) },
  }));
  return [...groupBy(judged, ({ finding }) => finding.action)].flatMap(([action, members]) => {
    const together = members.map(({ subject }) => subject);
    const shared = { group: `${action}:${cohort}`, consequences: consequencesOfEnding(ledger, together) };
    return members.map(({ subject, finding }): JudgedEntry => [subject, { ...finding, ...shared }]);
  });
}
