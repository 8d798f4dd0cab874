import type { Release, ReleaseRoute } from '../../../contract/remedies/details.ts';
import type { RemedyRequest } from '../../../contract/remedies/plan.ts';
import { RELEASE_ROUTES } from '../../../contract/remedies/routes.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { commandFor, type TerminalRefusal } from '../remedies/refusals.ts';
import type { Access } from './access/access.ts';
import { howToWaivePassword } from './access/password-waiver.ts';
import type { Debugger } from './access/probe.ts';
import { tallyLeft } from './left.ts';
import { prospectOf, type Prospect } from './prospect.ts';
import type { Selection } from './selection.ts';

/** The route into a process, with what a person should know of it. */
export type Way = Omit<Release, 'takes'>;

export interface Request extends RemedyRequest {
  /** Whether a route that has just failed may be taken once more. */
  triesAgain: boolean;
}

export function findWay(
  assessment: Assessment,
  subject: ObservedProcess,
  selection: Selection,
  request: Request,
): Way | TerminalRefusal {
  const access = assessment.access.get(subject);
  if (!access) return { kind: 'tooFew', facts: { left: [], count: 1 } };
  const obstacles = { ...access.obstacles };
  obstacles.debugger ??= whyDebuggerNeedsPerson(access, request);
  for (const route of request.triesAgain ? [] : RELEASE_ROUTES) {
    if (obstacles[route] !== null) continue;
    const setback = describeSetback(assessment, subject, selection, prospectOf(assessment, selection, route));
    obstacles[route] = setback && `${setback}; \`${commandToRetry(subject, route)}\` tries again`;
  }

  const allowed: ReleaseRoute[] = (request.mode !== 'unattended' && request.routes) || ['debugger'];
  const route = allowed.find((each) => obstacles[each] === null);
  if (route === 'debugger') return { route, ...passwordTerms(access.debugger) };
  if (route) {
    return { route, ...(obstacles.debugger && { why_no_debugger: displayText(obstacles.debugger) }) };
  }

  if (!allowed.includes('debugger')) return { kind: 'noAccess', facts: { obstacles: [obstacles.inspector] } };
  if (obstacles.inspector === null) {
    const run = [...commandFor('release', [subject]), '--route', 'inspector'];
    return { kind: 'inspectorNotChosen', facts: { obstacle: obstacles.debugger }, run };
  }
  const isOpenToPerson =
    access.obstacles.debugger === null && whyDebuggerNeedsPerson(access, request) !== null;
  if (isOpenToPerson) {
    return {
      kind: 'noAccess',
      facts: { obstacles: [obstacles.debugger] },
      run: commandFor('release', [subject]),
    };
  }
  const isWorthSaying = assessment.label(subject).isPlainNode && obstacles.inspector !== obstacles.debugger;
  const also = isWorthSaying ? [obstacles.inspector] : [];
  return { kind: 'noAccess', facts: { obstacles: [obstacles.debugger, ...also] } };
}

/** Why nothing unattended can use this debugger, as a clause that can follow "since". Null when it can. */
export function whyPasswordIsAsked(found: Debugger): string | null {
  if (found.needsCapability) {
    return 'this system lets a debugger attach only with your password';
  }
  return found.asksForPassword
    ? `macOS would ask for a password (to stop that, ${howToWaivePassword(found)})`
    : null;
}

function whyDebuggerNeedsPerson({ debugger: tool, risk }: Access, { mode }: RemedyRequest): string | null {
  const password = mode === 'unattended' && tool ? whyPasswordIsAsked(tool) : null;
  return password ?? ((mode !== 'named' && risk) || null);
}

function commandToRetry(subject: ObservedProcess, route: ReleaseRoute): string {
  return [...commandFor('release', [subject]), '--route', route].join(' ');
}

/** How this route has just failed, as a clause. Null unless it would meet nothing but the same again. */
export function describeSetback(
  assessment: Assessment,
  subject: ObservedProcess,
  selection: Selection,
  { route, setbacks }: Prospect,
): string | null {
  if (!setbacks) return null;
  const errors = [...selection.takes.keys()].map(({ id }) => assessment.leftBehind.get(id)?.error);
  const error = errors.find(Boolean);
  if (error) return `the ${route} has just failed (${displayText(error)})`;
  const left = tallyLeft(
    assessment,
    subject,
    { ...selection, left: setbacks },
    (count) => `${count} of its terminals`,
  );
  return `the ${route} has just tried, and ${left.map(({ reason }) => reason).join(', and ')}`;
}

function passwordTerms(tool: Debugger | null): Partial<Way> {
  if (!tool?.asksForPassword) return {};
  return { asks_for_password: true, ...(tool.needsCapability && { needs_capability: true }) };
}
