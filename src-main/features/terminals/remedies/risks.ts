import { plural } from '../../../contract/text/quantities.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { consequencesOfEnding, type Consequences } from '../ledger/consequences.ts';

/** What may come of ending a process, beyond the consequences that are certain. Each is a clause. */
export function risksOfEnding(
  assessment: Assessment,
  subject: ObservedProcess,
  certain: Consequences,
  { isContinued, countsPtys = true }: { isContinued: boolean; countsPtys?: boolean },
): string[] {
  const risks = [
    riskToDescendants(assessment, subject, certain, countsPtys),
    riskToSurvivors(assessment, subject, certain),
    isContinued ? riskOfStoppingAgain(assessment, subject) : null,
  ];
  return risks.filter((risk) => risk !== null);
}

/** An agent that is told to go often takes its worker and its jobs along, with no hangup. */
function riskToDescendants(
  assessment: Assessment,
  subject: ObservedProcess,
  certain: Consequences,
  countsPtys: boolean,
): string | null {
  const { ledger } = assessment;
  const isAccountedFor = (each: ObservedProcess): boolean =>
    certain.hungUp.has(each) || certain.ended.includes(each);
  const descendants = ledger.tree.descendants(subject).filter((each) => !isAccountedFor(each));
  const [first, ...others] = descendants;
  if (!first) return null;

  const rest = others.length > 0 ? ` and ${others.length} more` : '';
  const together = consequencesOfEnding(ledger, [...certain.ended, ...descendants]);
  const extra = together.freed.size - certain.freed.size;
  const gain = countsPtys && extra > 0 ? `, which would free ${plural(extra, 'more terminal')}` : '';
  return `what runs under it may end too${gain}: ${nameOf(assessment, first)} (PID ${first.pid})${rest}`;
}

/** A job that ignores the hangup may still fail at its next read or write. */
function riskToSurvivors(
  assessment: Assessment,
  subject: ObservedProcess,
  certain: Consequences,
): string | null {
  const held = new Set(assessment.ledger.heldBy(subject));
  const sharesPty = (job: ObservedProcess): boolean =>
    assessment.ledger.account(job).uses.some((pty) => held.has(pty));
  const [first, ...others] = (certain.cutOff ?? []).filter(sharesPty);
  if (!first) return null;
  const rest = others.length > 0 ? ` and ${others.length} more` : '';
  return `${nameOf(assessment, first)} (PID ${first.pid})${rest} would be left without a terminal, and may fail`;
}

/** The kernel stops a background job that touches its terminal, as one that tidies up does. */
function riskOfStoppingAgain({ ledger }: Assessment, subject: ObservedProcess): string | null {
  const { terminal } = ledger.account(subject);
  if (terminal === null || terminal.state === 'orphaned') return null;
  return 'it is a stopped job, so it may stop again half-way out, and exit at the next fg. It is safer to fg it first';
}
