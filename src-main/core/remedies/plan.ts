import type { Mode, Plan, RemedyRequest, Skipped, Target, Wanted } from '../../contract/remedies/plan.ts';
import { displayText } from '../../contract/text/display-text.ts';
import type { Assessment } from '../../features/terminals/assessment/assessment.ts';
import { doubtAbout } from '../../features/terminals/ledger/blind-spots.ts';
import { placeOf } from '../../features/terminals/ledger/place.ts';
import { describeSessions } from '../../features/terminals/remedies/ended-sessions.ts';
import { totalsOf } from '../../features/terminals/remedies/meter.ts';
import { nameAndCommand } from '../processes/describe.ts';
import { refOf, type ObservedProcess } from '../processes/observation.ts';
import type { Harm } from '../processes/protection.ts';
import type { Refusal, Remedy, Step } from './remedy.ts';

/** Below this are mostly the services that started with the machine. */
const LOWEST_UNATTENDED_PID = 1000;
export const LOW_PID = `its PID is below ${LOWEST_UNATTENDED_PID}, as that of a service or of an app opened at login can be`;

/** Says what a remedy would do. Every process asked for is either a target, or skipped with its reason. */
export function makePlan(assessment: Assessment, remedy: Remedy, request: RemedyRequest): Plan {
  const { mode, whileHung, routes } = request;
  const terms = { remedy: remedy.kind, mode, whileHung, routes };
  const { found, gone } = lookUp(assessment, request.targets ?? [...assessment.findings.keys()].map(refOf));

  const forbidden = new Map<ObservedProcess, Refusal>();
  for (const subject of found) {
    const reason = whyForbidden(assessment, remedy, subject, mode);
    if (reason) forbidden.set(subject, { reason });
  }
  const allowed = found.filter((subject) => !forbidden.has(subject));
  const {
    steps,
    refusals,
    consequences,
    manner = remedy.manner,
  } = remedy.consider(assessment, allowed, request);

  const targets = [...steps].map(([subject, step]) =>
    describeTarget(assessment, subject, remedy.isHarmless ? step : withDoubt(assessment, subject, step)),
  );
  const refused = [...forbidden, ...refusals].map(([subject, refusal]) =>
    describeSkipped(assessment, subject, refusal),
  );
  return {
    ...terms,
    manner,
    targets: targets.toSorted((a, b) => b.pty_count - a.pty_count),
    skipped: [...gone, ...refused],
    frees: consequences.freed.size,
    ends: describeSessions(assessment, consequences),
    totals: totalsOf(assessment),
  };
}

export function mayActUnattended(subject: { pid: number; uid: number }, ownUid: number | undefined): boolean {
  return subject.uid === ownUid && subject.pid >= LOWEST_UNATTENDED_PID;
}

export function isSparedForLowPid(
  subject: { pid: number; uid: number },
  ownUid: number | undefined,
): boolean {
  return subject.uid === ownUid && subject.pid < LOWEST_UNATTENDED_PID;
}

function lookUp({ ledger }: Assessment, wanted: Wanted[]): { found: ObservedProcess[]; gone: Skipped[] } {
  const found: ObservedProcess[] = [];
  const gone: Skipped[] = [];
  const distinct = new Map(wanted.map((each) => [each.pid, each]));
  for (const { pid, start_id: startId, name } of distinct.values()) {
    const subject = ledger.tree.get(pid);
    const known = { pid, name: name && displayText(name), command: '' };
    if (!subject) {
      gone.push({ ...known, reason: startId === undefined ? 'it is not running' : 'it has already exited' });
    } else if (startId !== undefined && startId !== subject.startId) {
      gone.push({ ...known, reason: 'it has exited, and another process has its PID' });
    } else {
      found.push(subject);
    }
  }
  return { found, gone };
}

/** The limits that bind every remedy. */
export function whyForbidden(
  { whyProtected, policy }: Assessment,
  remedy: Remedy,
  subject: ObservedProcess,
  mode: Mode,
): string | null {
  const { releases, needsNaming } = remedy;
  const protection = whyProtected(subject, harmOf(remedy));
  if (protection) return protection;
  if (needsNaming && mode !== 'named') return 'that is done only to a process that you name';
  if (mode !== 'unattended') return null;
  if (releases) {
    return subject.uid === policy.self.uid ? null : 'other users’ processes are never released unattended';
  }
  if (mayActUnattended(subject, policy.self.uid)) return null;
  const isLow = isSparedForLowPid(subject, policy.self.uid);
  return isLow
    ? `${LOW_PID}, and those are never ended unattended`
    : 'other users’ processes are never ended unattended';
}

function harmOf({ isHarmless, releases }: Remedy): Harm {
  if (isHarmless) return 'none';
  return releases ? 'alters' : 'ends';
}

function withDoubt(assessment: Assessment, subject: ObservedProcess, step: Step): Step {
  const doubt = doubtAbout(assessment, subject);
  return doubt ? { ...step, risks: [...(step.risks ?? []), doubt] } : step;
}

function describeTarget(assessment: Assessment, subject: ObservedProcess, step: Step): Target {
  return {
    pid: subject.pid,
    start_id: subject.startId,
    ...nameAndCommand(assessment, subject),
    pty_count: assessment.ledger.ptysOf(subject).length,
    place: placeOf(assessment, subject),
    ...step,
  };
}

function describeSkipped(assessment: Assessment, subject: ObservedProcess, refusal: Refusal): Skipped {
  return {
    pid: subject.pid,
    ...nameAndCommand(assessment, subject),
    place: placeOf(assessment, subject),
    ...refusal,
    reason: displayText(refusal.reason),
  };
}
