import type { Wanted } from '../../../contract/remedies/plan.ts';
import type { Meter } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { assessToAct, assessToRelease } from '../assessment/second-look.ts';
import { judgedLeaks } from '../findings/judge.ts';
import { doubtAbout } from '../ledger/blind-spots.ts';
import { placeOf } from '../ledger/place.ts';
import { describeSessions } from './ended-sessions.ts';
import { measure, totalsOf } from './measure.ts';
import type { TerminalProposal } from './remedy.ts';

export const terminalMeter: Meter<Assessment> = {
  read: (scanner, { targets, routes }) => assessToAct(scanner, pidsOf(targets), routes?.[0] === 'inspector'),
  suspects: (assessment) => [...judgedLeaks(assessment).keys()],
  describe: (assessment, subject) => ({
    pty_count: assessment.ledger.ptysOf(subject).length,
    place: placeOf(assessment, subject),
  }),
  doubtAbout,
  effectOf: (assessment, { consequences }: TerminalProposal) => ({
    frees: consequences.freed.size,
    ends: describeSessions(assessment, consequences),
    totals: totalsOf(assessment),
  }),
  measure,
};

/** A PTY is taken only when it was leaked in two looks, which a mere plan need not wait for. */
export const releaseMeter: Meter<Assessment> = {
  ...terminalMeter,
  read(scanner, request, stage) {
    if (stage === 'plan') return terminalMeter.read(scanner, request, stage);
    return assessToRelease(scanner, pidsOf(request.targets) ?? []);
  },
};

function pidsOf(targets: Wanted[] | undefined): number[] | undefined {
  return targets?.map(({ pid }) => pid);
}
