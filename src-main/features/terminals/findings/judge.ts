import { groupBy, type NonEmpty } from '../../../contract/collections.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { rememberBy } from '../../../system/remember.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { consequencesOfEnding, type Consequences } from '../ledger/consequences.ts';
import type { Leak } from './leak.ts';
import { groupEntryVerdict, manual, orphanVerdicts, ownerVerdict, protectedVerdict } from './verdicts.ts';
import type { Verdict } from './verdicts.ts';

export interface JudgedLeak extends Leak, Verdict {
  /** Findings with the same group are shown and ended together. */
  group: string;
  /** What ending its whole group would do. */
  consequences: Consequences;
}

type Entry = [ObservedProcess, Leak];
type JudgedEntry = [ObservedProcess, JudgedLeak];

const NO_FINDING = manual('it is not a suspected leak');

/** Every finding with its verdict. It is worked out once for each assessment. */
export const judgedLeaks = rememberBy(
  (assessment: Assessment) => assessment,
  (assessment) => {
    const cohorts = groupBy(assessment.findings, (entry) => cohortOf(assessment, entry));
    return new Map([...cohorts].flatMap(([cohort, entries]) => judge(assessment, cohort, entries)));
  },
);

export function verdictOn(assessment: Assessment, subject: ObservedProcess): Verdict {
  return judgedLeaks(assessment).get(subject) ?? protectedVerdict(assessment, subject) ?? NO_FINDING;
}

/** Who is judged together: a program's orphans, the entries of a group leak, or one owner. */
function cohortOf({ label }: Assessment, [subject, { kind, program }]: Entry): string {
  if (kind === 'orphan') return `orphan:${label(subject).name}`;
  return program === undefined ? `${subject.pid}:${subject.startId}` : `leak:${program}`;
}

function judge(assessment: Assessment, cohort: string, entries: NonEmpty<Entry>): JudgedEntry[] {
  const [[first, finding]] = entries;
  const subjects = entries.map(([subject]) => subject);
  if (finding.kind === 'orphan') {
    const verdicts = orphanVerdicts(assessment, subjects);
    return groupByAction(assessment, cohort, entries, (orphan) => verdicts.get(orphan) ?? NO_FINDING);
  }
  if (finding.program !== undefined) {
    return groupByAction(assessment, cohort, entries, (entry) => groupEntryVerdict(assessment, entry));
  }
  const consequences = consequencesOfEnding(assessment.ledger, subjects);
  const verdict = protectedVerdict(assessment, first) ?? ownerVerdict(assessment, first, consequences);
  return [[first, { ...finding, ...verdict, group: cohort, consequences }]];
}

/** Only those with the same action can go together, so each action makes a group with its own consequences. */
function groupByAction(
  { ledger }: Assessment,
  cohort: string,
  entries: Entry[],
  verdictOf: (subject: ObservedProcess) => Verdict,
): JudgedEntry[] {
  const judged = entries.map(([subject, finding]) => ({
    subject,
    finding: { ...finding, ...verdictOf(subject) },
  }));
  return [...groupBy(judged, ({ finding }) => finding.action)].flatMap(([action, members]) => {
    const together = members.map(({ subject }) => subject);
    const shared = { group: `${action}:${cohort}`, consequences: consequencesOfEnding(ledger, together) };
    return members.map(({ subject, finding }): JudgedEntry => [subject, { ...finding, ...shared }]);
  });
}
