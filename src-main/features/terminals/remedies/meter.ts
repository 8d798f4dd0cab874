import { sum } from '../../../contract/collections.ts';
import type { Totals, Wanted } from '../../../contract/remedies/plan.ts';
import type { Attempt } from '../../../contract/remedies/result.ts';
import { refOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Measurement, Meter } from '../../../core/remedies/remedy.ts';
import { exitsBy } from '../../../core/remedies/signal.ts';
import { ifPossible } from '../../../system/log.ts';
import { firstLook, type Assessment } from '../assessment/assessment.ts';
import { assessToAct, assessToRelease } from '../assessment/second-look.ts';
import { judgedLeaks } from '../findings/judge.ts';
import { doubtAbout } from '../ledger/blind-spots.ts';
import { consequencesOfEnding } from '../ledger/consequences.ts';
import { holdersOf, type Pty } from '../ledger/ledger.ts';
import { placeOf } from '../ledger/place.ts';
import { awaitDescendants, findCarryingOn } from './carry-on.ts';
import { describeSessions } from './ended-sessions.ts';
import type { TerminalContext, TerminalProposal } from './remedy.ts';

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

export function totalsOf({ ledger }: Assessment): Totals {
  return {
    total_ptys: ledger.ptys.filter(({ inOwnPool }) => inOwnPool).length,
    process_count: ledger.tree.all.filter((each) => ledger.ptysOf(each).length > 0).length,
  };
}

/** Scans again, and counts the PTYs that the attempts have freed: each alone, and all together. */
export async function measure(
  context: TerminalContext,
  attempts: Attempt[],
  deadline: number,
): Promise<Measurement> {
  const { scanner, before, plan } = context;
  for (const each of hungUpBy(before, attempts)) await exitsBy(scanner, refOf(each), deadline);
  await awaitDescendants(scanner, before, attempts);
  const after = await scanAgain(context);

  const freedBy = (some: Attempt[]): number => {
    // A process that carries on also closes PTYs of its own accord.
    const atMost = sum(some, (each) => ('release' in each ? (each.given_up ?? Infinity) : Infinity));
    return Math.min(countFreed(before, after, some), atMost);
  };
  const freed = freedBy(attempts);
  const measureOne = async (attempt: Attempt): Promise<Attempt> => {
    const living = after === before ? undefined : await findCarryingOn(before, after, attempt);
    return { ...attempt, freed_ptys: freedBy([attempt]), ...(living && { carry_on: living }) };
  };
  return {
    attempts: await Promise.all(attempts.map(measureOne)),
    figures: { before: plan.totals, after: totalsOf(after), freed_ptys: freed },
    audited: attempts.length > 1 ? { freed_together: freed } : {},
  };
}

/** What is done is done, so the caller must hear of it even if nothing can be measured. */
async function scanAgain({ scanner, before }: TerminalContext): Promise<Assessment> {
  const look = async (): Promise<Assessment> => firstLook(await scanner.scan(), null);
  return (await ifPossible('measure what was freed', look)) ?? before;
}

/** Counts only what the targets held, since the rest of the machine opens and closes its own meanwhile. */
function countFreed(before: Assessment, after: Assessment, attempts: Attempt[]): number {
  // A launcher's worker may go with it, though nothing hung it up.
  const descendants = endedBy(before, attempts).flatMap((each) => before.tree.descendants(each));
  const touched = [...treatedBy(before, attempts), ...hungUpBy(before, attempts), ...descendants];
  const held = new Set<Pty | null>(touched.flatMap((each) => before.ledger.heldBy(each)));

  // A task that has started again has a new terminal for its old one, which frees nothing.
  const restarts = attempts.filter((each) => 'task' in each && each.success);
  for (const agent of treatedBy(before, restarts)) held.delete(before.ledger.account(agent).terminal);

  const remaining = new Map(after.ledger.ptys.map((pty) => [pty.id, pty]));
  return [...held].filter((pty) => pty && wasFreed(pty, remaining.get(pty.id))).length;
}

function treatedBy({ tree }: Assessment, attempts: Attempt[]): ObservedProcess[] {
  // An app that has quit has let go of its PTYs, even if it could not be reopened.
  const effective = attempts.filter(({ success, outcome }) => success || outcome === 'ended');
  return effective.flatMap(({ pid }) => tree.get(pid) ?? []);
}

function endedBy(before: Assessment, attempts: Attempt[]): ObservedProcess[] {
  const endings = attempts.filter((each) => 'signal' in each || 'app' in each || 'task' in each);
  return treatedBy(before, endings);
}

function hungUpBy(before: Assessment, attempts: Attempt[]): ObservedProcess[] {
  return [...consequencesOfEnding(before.ledger, endedBy(before, attempts)).hungUp.keys()];
}

/** An index that is back in use, by none of its old holders, was freed and given out again. */
function wasFreed(before: Pty, now: Pty | undefined): boolean {
  if (!now) return true;
  // A leaker that carries on gets back the very indexes that it gave up, each with a new node.
  const wasUntouched = before.state === 'leaked' && before.master === 'open' && now.master === 'open';
  if (wasUntouched && now.node?.stamp !== before.node?.stamp) return true;
  // With its old node it is the same PTY, which a newer process has inherited.
  if (wasUntouched && now.node) return false;
  const oldPids = holdersOf(before).map(({ pid }) => pid);
  return now.owner !== null && !holdersOf(now).some(({ pid }) => oldPids.includes(pid));
}
