import type { Mode, Skipped } from '../../contract/remedies/plan.ts';
import { displayText, errorMessage } from '../../contract/text/display-text.ts';
import { putInWords, type Tagged, type TaggedIn } from '../../contract/text/phrasebook.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import { PROTECTIONS, type Harm } from '../processes/protection.ts';
import type { Scan } from '../processes/scan.ts';
import type { Refusal, Remedy } from './remedy.ts';

/** Below this are mostly the services that started with the machine. */
const LOWEST_UNATTENDED_PID = 1000;
export const LOW_PID = `its PID is below ${LOWEST_UNATTENDED_PID}, as that of a service or of an app opened at login can be`;

/** The refusals that any remedy can meet. */
const COMMON_REFUSALS = {
  ...PROTECTIONS,
  notRunning: () => 'it is not running',
  exited: () => 'it has already exited',
  pidReused: () => 'it has exited, and another process has its PID',
  snoozed: () => 'it is snoozed',
  notNamed: () => 'that is done only to a process that you name',
  lowPid: () => `${LOW_PID}, and Honk never ends those by itself`,
  notOwn: ({ harm }: { harm: Harm }) =>
    `Honk never ${harm === 'alters' ? 'frees the terminals of' : 'ends'} another user’s process by itself`,
  memberForbidden: ({ who, why }: { who: string; why: Tagged }): string =>
    `${who} would end too, and ${putInWords(COMMON_REFUSALS, why)}`,
  anotherAtWork: () => 'another Honk is still freeing or ending something, and may be waiting for a password',
  noAuditTrail: ({ error }: { error: unknown }) =>
    `the audit trail cannot be written (${errorMessage(error)})`,
};

/** The limits that bind every remedy. */
export function whyForbidden(
  { protectionOf, policy }: Scan,
  { harm, needsNaming }: Pick<Remedy, 'harm' | 'needsNaming'>,
  subject: ObservedProcess,
  mode: Mode,
): TaggedIn<typeof COMMON_REFUSALS> | null {
  const protection = protectionOf(subject, harm);
  if (protection) return protection;
  if (needsNaming && mode !== 'named') return { kind: 'notNamed' };
  if (mode !== 'unattended') return null;
  if (subject.uid !== policy.self.uid) return { kind: 'notOwn', facts: { harm } };
  return harm !== 'alters' && isSparedForLowPid(subject, policy.self.uid) ? { kind: 'lowPid' } : null;
}

type Owned = Pick<ObservedProcess, 'pid' | 'uid'>;

export function mayActUnattended(subject: Owned, ownUid: number | undefined): boolean {
  return subject.uid === ownUid && subject.pid >= LOWEST_UNATTENDED_PID;
}

export function isSparedForLowPid(subject: Owned, ownUid: number | undefined): boolean {
  return subject.uid === ownUid && subject.pid < LOWEST_UNATTENDED_PID;
}

/** In words that follow "since", and fit to be shown. */
export function describeRefusal(refusal: Tagged, remedy?: Pick<Remedy, 'refusals'>): string {
  return displayText(putInWords({ ...remedy?.refusals, ...COMMON_REFUSALS }, refusal));
}

/** The entry of a plan for a process that it leaves alone. */
export function skip(who: Omit<Skipped, 'kind' | 'reason'>, refusal: Refusal, remedy?: Remedy): Skipped {
  const { pid, name, command, command_outline, place } = who;
  const { kind, run, resume } = refusal;
  const reason = describeRefusal(refusal, remedy);
  return { pid, name, command, command_outline, place, kind, reason, run, resume };
}
