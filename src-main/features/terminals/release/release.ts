import type { RemedyRequest } from '../../../contract/remedies/plan.ts';
import type { ReleaseTarget } from '../../../contract/remedies/target.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Step } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { judgedLeaks } from '../findings/judge.ts';
import { doubtAbout } from '../ledger/blind-spots.ts';
import { fellowHeirsOf, isMereHeir } from '../ledger/inheritance.ts';
import { releaseMeter } from '../remedies/meter.ts';
import { commandFor, TERMINAL_REFUSALS, type Refusals, type TerminalRefusal } from '../remedies/refusals.ts';
import { reasonFor, type TerminalRemedy } from '../remedies/remedy.ts';
import { tallyLeft } from './left.ts';
import { prospectOf, type Prospect } from './prospect.ts';
import { selectPtys, type Selection } from './selection.ts';
import { describeSetback, findWay, type Request, type Way } from './way.ts';

const NO_AGENT =
  'it is not a known agent, and a terminal that a program keeps on purpose, such as a virtual serial port, looks just like a leak';

/** Takes leaked PTYs back from a running process, which carries on. */
export const release: TerminalRemedy<ReleaseTarget> = {
  kind: 'release',
  verb: { present: 'Free', past: 'Freed', endsProcesses: false },
  harm: 'alters',
  refusals: TERMINAL_REFUSALS,
  meter: releaseMeter,

  concerns({ findings, ledger }, subject) {
    const finding = findings.get(subject);
    const isOfOthers = finding?.kind === 'orphan' || finding?.helpers !== undefined;
    return !isOfOthers || ledger.leaksHeldBy(subject).length > 0;
  },

  consider: (assessment, subjects, request) =>
    propose(assessment, subjects, { ...request, triesAgain: true }),

  // Loaded on use, since every scan with a finding considers a release, and few lead to one.
  act: async (target, context) => (await import('./carry-out.ts')).carryOut(target, context),
};

/** For what Honk suggests of its own accord, which is never a route that has just failed. */
export const suggestedRelease: typeof release = {
  ...release,
  consider: (assessment, subjects, request) =>
    propose(assessment, subjects, { ...request, triesAgain: false }),
};

function propose(
  assessment: Assessment,
  subjects: ObservedProcess[],
  request: Request,
): ReturnType<typeof release.consider> {
  const isUnattended = request.mode === 'unattended';
  const refusals: Refusals = new Map();
  const ways = new Map<ObservedProcess, Way>();
  for (const [subject, selection] of selectPtys(assessment, subjects, isUnattended)) {
    const answer =
      refuseOutright(assessment, subject, request) ?? findWay(assessment, subject, selection, request);
    if ('kind' in answer) refusals.set(subject, answer);
    else ways.set(subject, answer);
  }

  // A process with too few to take keeps its PTYs. That may leave one that shares them with too few, so repeat.
  const steps = new Map<ObservedProcess, Step<ReleaseTarget>>();
  let prospects: Prospect[];
  let selections: Map<ObservedProcess, Selection>;
  do {
    steps.clear();
    prospects = [];
    selections = selectPtys(assessment, [...ways.keys()], isUnattended);
    for (const [subject, selection] of selections) {
      const way = ways.get(subject) as Way;
      const prospect = prospectOf(assessment, selection, way.route);
      prospects.push(prospect);
      if (prospect.givesUp.length > 0) {
        steps.set(subject, stepFor(assessment, subject, way, selection, prospect));
      } else {
        refusals.set(subject, refuseAsTooFew(assessment, subject, selection));
        ways.delete(subject);
      }
    }
  } while (ways.size < selections.size);

  const staying = new Set(prospects.flatMap(({ stays }) => [...stays.keys()]));
  const freed = new Set(prospects.flatMap(({ givesUp }) => givesUp).filter((pty) => !staying.has(pty)));
  return { steps, refusals, consequences: { freed, ended: [], hungUp: new Map() } };
}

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
  return { kind: 'noAgent', run: commandFor('release', [subject, ...fellowHeirsOf(assessment, [subject])]) };
}

function refuseAsTooFew(
  assessment: Assessment,
  subject: ObservedProcess,
  selection: Selection,
): TerminalRefusal {
  const left = tallyLeft(assessment, subject, selection, (count) => `${count} of its terminals`);
  const facts = { left, count: selection.takes.size };
  return { kind: 'tooFew', facts, run: left.find(({ run }) => run)?.run };
}

function stepFor(
  assessment: Assessment,
  subject: ObservedProcess,
  way: Way,
  selection: Selection,
  prospect: Prospect,
): Step<ReleaseTarget> {
  const { givesUp, stays } = prospect;
  const isAgent = assessment.label(subject).kind === 'agent';
  const isHeir = isMereHeir(assessment.ledger, subject);
  const setback = describeSetback(assessment, subject, selection, prospect);
  const risk = way.route === 'debugger' && assessment.access.get(subject)?.risk;
  return {
    reason: reasonFor(assessment, subject),
    release: {
      ...way,
      takes: givesUp.length,
      ...(isHeir && { only_inherited: true }),
      ...(setback && { setback }),
    },
    left: tallyLeft(assessment, subject, { ...selection, left: [...selection.left, ...stays.values()] }),
    ...(!isAgent && !isHeir && { caution: NO_AGENT }),
    ...(risk && { risks: [risk] }),
  };
}
