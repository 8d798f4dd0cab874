import type { Release, ReleaseRoute } from '../../../contract/remedies/details.ts';
import type { RemedyRequest } from '../../../contract/remedies/plan.ts';
import type { ReleaseTarget } from '../../../contract/remedies/target.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Step } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { judgedLeaks } from '../findings/judge.ts';
import { doubtAbout } from '../ledger/blind-spots.ts';
import { releaseMeter } from '../remedies/meter.ts';
import { commandFor, TERMINAL_REFUSALS, type Refusals, type TerminalRefusal } from '../remedies/refusals.ts';
import { reasonFor, type TerminalRemedy } from '../remedies/remedy.ts';
import { tallyLeft } from './left.ts';
import { selectPtys, type Selection } from './selection.ts';

const NO_AGENT =
  'it is not a known agent, and a PTY that a program keeps on purpose, as a virtual serial port, looks just like a leak';

type Way = Omit<Release, 'takes'>;

/** Takes leaked PTYs back from a running process, which carries on. */
export const release: TerminalRemedy<ReleaseTarget> = {
  kind: 'release',
  verb: { present: 'Release', past: 'Released', endsProcesses: false },
  harm: 'alters',
  refusals: TERMINAL_REFUSALS,
  meter: releaseMeter,

  concerns: ({ findings, ledger }, subject) =>
    findings.get(subject)?.kind !== 'orphan' || ledger.leaksHeldBy(subject).length > 0,

  consider(assessment, subjects, request) {
    const refusals: Refusals = new Map();
    const ways = new Map<ObservedProcess, Way>();
    for (const subject of subjects) {
      const answer = refuseOutright(assessment, subject, request) ?? findWay(assessment, subject, request);
      if ('kind' in answer) refusals.set(subject, answer);
      else ways.set(subject, answer);
    }

    // A process with too few to take keeps its PTYs. That may leave one that shares them with too few, so repeat.
    let selections: Map<ObservedProcess, Selection>;
    do {
      selections = selectPtys(assessment, [...ways.keys()], request.mode === 'unattended');
      for (const [subject, selection] of selections) {
        const refusal = refuseIfTooFew(assessment, subject, selection, ways.get(subject));
        if (!refusal) continue;
        refusals.set(subject, refusal);
        ways.delete(subject);
      }
    } while (ways.size < selections.size);

    const steps = new Map<ObservedProcess, Step<ReleaseTarget>>();
    for (const [subject, selection] of selections) {
      const way = ways.get(subject);
      if (way) steps.set(subject, stepFor(assessment, subject, way, selection));
    }
    const freed = new Set([...selections.values()].flatMap(({ takes }) => [...takes.keys()]));
    return { steps, refusals, consequences: { freed, ended: [], hungUp: new Map() } };
  },

  // Loaded on use, since every scan with a finding considers a release, and few lead to one.
  act: async (target, context) => (await import('./carry-out.ts')).carryOut(target, context),
};

function refuseOutright(
  assessment: Assessment,
  subject: ObservedProcess,
  { mode }: RemedyRequest,
): TerminalRefusal | null {
  const { ledger, label } = assessment;
  if (subject.descriptors === null) return { kind: 'unreadable' };
  if (ledger.leaksHeldBy(subject).length === 0) return { kind: 'noLeak' };
  const doubt = mode === 'named' ? null : doubtAbout(assessment, subject);
  if (doubt) return { kind: 'inDoubt', facts: { doubt }, run: commandFor('release', [subject]) };
  if (mode !== 'clean') return null;

  const finding = judgedLeaks(assessment).get(subject);
  if (finding?.program !== undefined) {
    const group = finding.consequences.ended;
    return { kind: 'inGroup', run: commandFor('release', group) };
  }
  if (label(subject).kind === 'agent') return null;
  // A virtual serial port that awaits its client looks just like a leak.
  return { kind: 'noAgent', run: commandFor('release', [subject]) };
}

function findWay(
  assessment: Assessment,
  subject: ObservedProcess,
  request: RemedyRequest,
): Way | TerminalRefusal {
  const access = assessment.access.get(subject);
  if (!access) return { kind: 'tooFew', facts: { left: [], hasOne: true } };
  const isUnattended = request.mode === 'unattended';
  const asksForPassword = access.debugger?.asksForPassword === true;
  const obstacles = { ...access.obstacles };
  if (isUnattended && asksForPassword) {
    obstacles.debugger ??= 'macOS would ask for a password (to stop that: sudo DevToolsSecurity -enable)';
  }

  const allowed: ReleaseRoute[] = (!isUnattended && request.routes) || ['debugger'];
  const route = allowed.find((each) => obstacles[each] === null);
  if (route === 'debugger') return { route, ...(asksForPassword && { asks_for_password: true }) };
  if (route) {
    return { route, ...(obstacles.debugger && { why_no_debugger: displayText(obstacles.debugger) }) };
  }

  if (!allowed.includes('debugger')) return { kind: 'noAccess', facts: { obstacles: [obstacles.inspector] } };
  if (obstacles.inspector === null) {
    const run = [...commandFor('release', [subject]), '--route', 'inspector'];
    return { kind: 'inspectorNotChosen', facts: { obstacle: obstacles.debugger }, run };
  }
  const isWorthSaying = assessment.label(subject).isPlainNode && obstacles.inspector !== obstacles.debugger;
  const also = isWorthSaying ? [obstacles.inspector] : [];
  return { kind: 'noAccess', facts: { obstacles: [obstacles.debugger, ...also] } };
}

function refuseIfTooFew(
  assessment: Assessment,
  subject: ObservedProcess,
  selection: Selection,
  way: Way | undefined,
): TerminalRefusal | null {
  const kept = way?.route === 'debugger' ? 1 : 0;
  if (selection.takes.size > kept) return null;

  const left = tallyLeft(assessment, subject, selection, (count) => `${count} of its PTYs`);
  const facts = { left, hasOne: selection.takes.size > 0 };
  return { kind: 'tooFew', facts, run: left.find(({ run }) => run)?.run };
}

function stepFor(
  assessment: Assessment,
  subject: ObservedProcess,
  way: Way,
  selection: Selection,
): Step<ReleaseTarget> {
  const isAgent = assessment.label(subject).kind === 'agent';
  return {
    reason: reasonFor(assessment, subject),
    release: { ...way, takes: selection.takes.size },
    left: tallyLeft(assessment, subject, selection),
    ...(!isAgent && { caution: NO_AGENT }),
  };
}
