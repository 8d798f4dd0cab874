import type { ProcessRef } from '../../contract/processes/process.ts';
import { NO_EFFECT } from '../../contract/remedies/plan.ts';
import type { Mode, Plan, RemedyRequest, Skipped, Wanted } from '../../contract/remedies/plan.ts';
import type { Member, ProcessTarget, Target } from '../../contract/remedies/target.ts';
import { describeSubject } from '../../contract/remedies/wording.ts';
import { displayText } from '../../contract/text/display-text.ts';
import { refOf, type ObservedProcess } from '../processes/observation.ts';
import { describeProcess, type Scan } from '../processes/scan.ts';
import type { Scanner } from '../processes/scanner.ts';
import { skip, whyForbidden } from './refusals.ts';
import type { Refusal, Remedy, Step } from './remedy.ts';

/** A fresh scan, with whatever the remedy's feature adds to it. */
export function readFor(
  scanner: Scanner,
  { meter }: Remedy,
  request: RemedyRequest,
  stage: 'plan' | 'act',
): Promise<Scan> {
  return meter ? meter.read(scanner, request, stage) : scanner.scan();
}

/**
 * Says what a remedy would do. Every process asked for is either a target, or skipped with its reason.
 * A request that names no process leaves out those that `isSnoozed`, which the tray does not even show.
 */
export function makePlan(
  view: Scan,
  remedy: Remedy,
  request: RemedyRequest,
  isSnoozed: (subject: ProcessRef) => boolean = () => false,
): Plan {
  const { mode, whileHung, routes, onTerminal, targets: named } = request;
  const { found, gone } = lookUp(view, named ?? remedy.meter?.suspects(view).map(refOf) ?? []);

  const forbidden = new Map<ObservedProcess, Refusal>();
  for (const subject of found) {
    const isSpared = !named && isSnoozed(refOf(subject));
    const refusal = isSpared ? { kind: 'snoozed' } : whyForbidden(view, remedy, subject, mode);
    if (refusal) forbidden.set(subject, refusal);
  }
  const allowed = found.filter((subject) => !forbidden.has(subject));
  const proposal = remedy.consider(view, allowed, request);
  for (const [root, step] of proposal.steps) {
    const refusal = 'members' in step && whyMemberForbidden(view, remedy, step.members, mode);
    if (!refusal) continue;
    proposal.steps.delete(root);
    forbidden.set(root, refusal);
  }

  const targets = [...proposal.steps].map(([subject, step]) => describeTarget(view, remedy, subject, step));
  const refused = [...forbidden, ...proposal.refusals].map(([subject, refusal]) =>
    skip(describeSubjectOf(view, remedy, subject), refusal, remedy),
  );
  return {
    remedy: remedy.kind,
    mode,
    whileHung,
    routes,
    onTerminal,
    verb: proposal.verb ?? remedy.verb,
    targets: targets.toSorted((a, b) => b.pty_count - a.pty_count),
    skipped: [...gone, ...refused],
    ...(remedy.meter?.effectOf(view, proposal) ?? NO_EFFECT),
  };
}

/** A tree ends whole or not at all. */
function whyMemberForbidden(view: Scan, remedy: Remedy, members: Member[], mode: Mode): Refusal | null {
  for (const member of members) {
    const subject = view.tree.get(member.pid);
    const why = subject && whyForbidden(view, remedy, subject, mode);
    if (why) return { kind: 'memberForbidden', facts: { who: describeSubject(member), why } };
  }
  return null;
}

function lookUp({ tree }: Scan, wanted: Wanted[]): { found: ObservedProcess[]; gone: Skipped[] } {
  const found: ObservedProcess[] = [];
  const gone: Skipped[] = [];
  const distinct = new Map(wanted.map((each) => [each.pid, each]));
  for (const { pid, start_id: startId, name } of distinct.values()) {
    const subject = tree.get(pid);
    const known = { pid, name: name && displayText(name), command: '' };
    if (!subject) gone.push(skip(known, { kind: startId === undefined ? 'notRunning' : 'exited' }));
    else if (startId !== undefined && startId !== subject.startId) {
      gone.push(skip(known, { kind: 'pidReused' }));
    } else found.push(subject);
  }
  return { found, gone };
}

function describeSubjectOf(
  view: Scan,
  { meter }: Remedy,
  subject: ObservedProcess,
): Omit<ProcessTarget, 'reason'> {
  return { ...describeProcess(view, subject), ...meter?.describe(view, subject) };
}

function describeTarget(view: Scan, remedy: Remedy, subject: ObservedProcess, step: Step): Target {
  const target = { ...describeSubjectOf(view, remedy, subject), ...step };
  const doubt = remedy.meter?.doubtAbout(view, subject);
  return doubt ? { ...target, risks: [...(step.risks ?? []), doubt] } : target;
}
