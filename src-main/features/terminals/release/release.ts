import type { Release, ReleaseRoute } from '../../../contract/remedies/details.ts';
import type { RemedyRequest } from '../../../contract/remedies/plan.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import {
  commandFor,
  reasonFor,
  type Refusal,
  type Refusals,
  type Remedy,
  type Step,
} from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { doubtAbout } from '../ledger/blind-spots.ts';
import { tallyLeft } from './left.ts';
import { chooseHauls, type Haul } from './selection.ts';

const ONLY_ONE = 'only one of its PTYs could be taken, and a debugger has to leave it one';
const NO_AGENT =
  'it is not a known agent, and a PTY that a program keeps on purpose, as a virtual serial port, looks just like a leak';

type Way = Omit<Release, 'takes'>;

/** Takes leaked PTYs back from a running process, which carries on. */
export const release: Remedy = {
  kind: 'release',
  manner: { verb: 'Release', past: 'Released', endsProcesses: false },
  releases: true,

  concerns: ({ findings, ledger }, subject) =>
    findings.get(subject)?.kind !== 'orphan' || ledger.leaksHeldBy(subject).length > 0,

  consider(assessment, subjects, request) {
    const refusals: Refusals = new Map();
    const ways = new Map<ObservedProcess, Way>();
    for (const subject of subjects) {
      const answer = refuseOutright(assessment, subject, request) ?? findWay(assessment, subject, request);
      if ('reason' in answer) refusals.set(subject, answer);
      else ways.set(subject, answer);
    }

    // One that is not worth releasing goes on holding its PTYs, which may leave another with nothing to give.
    let hauls: Map<ObservedProcess, Haul>;
    do {
      hauls = chooseHauls(assessment, [...ways.keys()], request.mode === 'unattended');
      for (const [subject, haul] of hauls) {
        const refusal = refuseMeagre(assessment, subject, haul, ways.get(subject));
        if (!refusal) continue;
        refusals.set(subject, refusal);
        ways.delete(subject);
      }
    } while (ways.size < hauls.size);

    const steps = new Map<ObservedProcess, Step>();
    for (const [subject, haul] of hauls) {
      const way = ways.get(subject);
      if (way) steps.set(subject, stepFor(assessment, subject, way, haul));
    }
    const freed = new Set([...hauls.values()].flatMap(({ takes }) => [...takes.keys()]));
    return { steps, refusals, consequences: { freed, ended: [], hungUp: new Map() } };
  },

  // Loaded on use, since every scan with a finding considers a release, and few lead to one.
  act: async (target, occasion) => (await import('./carry-out.ts')).carryOut(target, occasion),
};

function refuseOutright(
  assessment: Assessment,
  subject: ObservedProcess,
  { mode }: RemedyRequest,
): Refusal | null {
  const { ledger, label, findings } = assessment;
  if (subject.descriptors === null) return { reason: 'Honk may not read its descriptors' };
  if (ledger.leaksHeldBy(subject).length === 0) return { reason: 'it holds no leaked PTY' };
  const doubt = mode === 'named' ? null : doubtAbout(assessment, subject);
  if (doubt) return { reason: doubt, run: commandFor('release', [subject]) };
  if (mode !== 'clean') return null;

  const finding = findings.get(subject);
  if (finding?.program !== undefined) {
    const group = finding.consequences.ended;
    return {
      reason: 'it is one of a group, which is released only by name',
      run: commandFor('release', group),
    };
  }
  if (label(subject).kind === 'agent') return null;
  // A virtual serial port that awaits its client looks just like a leak.
  return {
    reason: 'it is not a known agent, so it is released only by name',
    run: commandFor('release', [subject]),
  };
}

function findWay(assessment: Assessment, subject: ObservedProcess, request: RemedyRequest): Way | Refusal {
  const reach = assessment.reach.get(subject);
  if (!reach) return { reason: ONLY_ONE };
  const isUnattended = request.mode === 'unattended';
  const asksForPassword = reach.debugger?.asksForPassword === true;
  const obstacles = { ...reach.obstacles };
  if (isUnattended && asksForPassword) {
    obstacles.debugger ??= 'macOS would ask for a password (to stop that: sudo DevToolsSecurity -enable)';
  }

  const allowed: ReleaseRoute[] = (!isUnattended && request.routes) || ['debugger'];
  const route = allowed.find((each) => obstacles[each] === null);
  if (route === 'debugger') return { route, ...(asksForPassword && { asks_for_password: true }) };
  if (route) {
    return { route, ...(obstacles.debugger && { why_no_debugger: displayText(obstacles.debugger) }) };
  }

  if (!allowed.includes('debugger')) return { reason: `${obstacles.inspector}` };
  if (obstacles.inspector === null) {
    const reason = `${obstacles.debugger}, and Node’s inspector is used only when you choose it`;
    return { reason, run: [...commandFor('release', [subject]), '--route', 'inspector'] };
  }
  const isWorthSaying = assessment.label(subject).isPlainNode && obstacles.inspector !== obstacles.debugger;
  const also = isWorthSaying ? `, and ${obstacles.inspector}` : '';
  return { reason: `${obstacles.debugger}${also}` };
}

function refuseMeagre(
  assessment: Assessment,
  subject: ObservedProcess,
  haul: Haul,
  way: Way | undefined,
): Refusal | null {
  const kept = way?.route === 'debugger' ? 1 : 0;
  if (haul.takes.size > kept) return null;

  const left = tallyLeft(assessment, subject, haul, (count) => `${count} of its PTYs`);
  const reasons = [...left.map(({ reason }) => reason), ...(haul.takes.size > 0 ? [ONLY_ONE] : [])];
  return { reason: reasons.join('; '), run: left.find(({ run }) => run)?.run };
}

function stepFor(assessment: Assessment, subject: ObservedProcess, way: Way, haul: Haul): Step {
  const isAgent = assessment.label(subject).kind === 'agent';
  return {
    reason: reasonFor(assessment, subject),
    release: { ...way, takes: haul.takes.size },
    left: tallyLeft(assessment, subject, haul),
    ...(!isAgent && { caution: NO_AGENT }),
  };
}
