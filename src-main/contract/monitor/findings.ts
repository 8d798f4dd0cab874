import { sum } from '../collections.ts';
import { processKey, type ProcessRef } from '../processes/process.ts';
import type { Choice } from '../remedies/choices.ts';
import type { RemedyRequest } from '../remedies/plan.ts';
import type { TaskPointer } from '../tasks/waiting.ts';

export const VIEWS = ['overview', 'terminals', 'leftovers', 'hung', 'tasks', 'activity', 'settings'] as const;
export type View = (typeof VIEWS)[number];

/** Where a click leads in the dashboard. */
export interface Destination {
  view: View;
  confirm?: RemedyRequest;
  /** Whose details to open. */
  process?: ProcessRef;
  task?: TaskPointer;
}

/** `unknown` is a failed scan, or none yet. */
export type Health = 'ok' | 'attention' | 'critical' | 'unknown';

/** Something that needs a person, from any feature. Its text is masked and free of control characters. */
export interface Finding {
  /** Unique among all features. */
  key: string;
  /** One line that stands alone, as in "gemini is holding 60 unused terminals". */
  title: string;
  /** Whom it is about: "gemini", and a word more, such as "PID 812". */
  subject: { name: string; aside?: string };
  place?: string;
  /** How many of its section's `noun` it stands for. Left out, one. */
  count?: number;
  /** What Honk does about it without being asked, as a sentence. */
  automatic?: string;
  /** Sentences that explain it, which open on request. */
  notes?: string[];
  /** Its remedies, gentlest first. */
  choices?: Choice[];
  /** Where its details are. */
  details: Destination;
  /** Left out, it cannot be snoozed. */
  snoozeKey?: string;
  /** The processes that Clean all leaves alone while it is snoozed. */
  processes?: ProcessRef[];
  /** The alerts whose click leads to its gentlest remedy. */
  alertKeys?: string[];
  /** The process that a bug report can be written on. */
  reportOn?: ProcessRef;
}

export interface CleanAll {
  request: RemedyRequest;
  /** What it would do, for its button: "end 3 safe leftovers". */
  effect: string;
}

/** One feature's findings, with what the tray, the popover and Overview need in order to list them. */
export interface Section {
  title: string;
  /** The view whose tab counts them. */
  view: View;
  /** What one is called, as in "2 more leaks". */
  noun: string;
  findings: Finding[];
  health: Health;
  /** The titles of its alerts that hold now, where no finding says as much. */
  alarms?: string[];
  /** How many the tray and the popover list. Left out, all. */
  mostAtAGlance?: number;
  /** How many Overview lists, where the feature's own view has the rest. Left out, all. */
  mostOnOverview?: number;
  /** What the popover says when there are none. Left out, the section is then hidden. */
  whenEmpty?: string;
  /** Left out when it would do nothing. */
  cleanAll?: CleanAll;
  /** For findings that only wait and are no trouble: "2 tasks need you". */
  waitingLine?: string;
}

export function findingsIn(sections: Section[]): Finding[] {
  return sections.flatMap(({ findings }) => findings);
}

export function alarmsIn(sections: Section[]): string[] {
  // Two agents of one name can be in the same trouble.
  return [...new Set(sections.flatMap(({ alarms = [] }) => alarms))];
}

export function countOf(findings: Finding[]): number {
  return sum(findings, ({ count = 1 }) => count);
}

/** When each snooze ends, by its key. */
export type Snoozed = Record<string, number>;

/** Snoozing this key is the pause: no alerts and nothing automatic, while scans go on. */
export const EVERYTHING = 'everything';

/** By the clock, since a snooze may have ended since the snapshot. */
export function isSnoozed(snoozed: Snoozed, key: string | undefined, now = Date.now()): boolean {
  return key !== undefined && (snoozed[key] ?? 0) > now;
}

/** The key that a process's finding has when it is in no group. */
export function ownKey(subject: ProcessRef): string {
  return `finding:${processKey(subject)}`;
}

/** The PID in such a key, or null for any other. */
export function pidInKey(key: string): number | null {
  return Number(/^finding:(\d+):/.exec(key)?.[1]) || null;
}

/** What these keys snooze, by name for as long as it is among the findings. */
export function nameOfSnoozed(keys: string[], findings: Finding[]): string {
  const subject = findings.find(
    ({ snoozeKey }) => snoozeKey !== undefined && keys.includes(snoozeKey),
  )?.subject;
  if (subject) return subject.aside ? `${subject.name} (${subject.aside})` : subject.name;
  const pid = keys.map(pidInKey).find(Boolean);
  return pid ? `PID ${pid}` : 'a leak';
}

/** All that snoozing this key covers. A process that outgrows its group gets a key of its own, and must stay snoozed. */
export function keysCoveredBy(key: string, findings: Finding[]): string[] {
  const members = findings.flatMap(({ snoozeKey, processes = [] }) => (snoozeKey === key ? processes : []));
  return [...new Set([key, ...members.map(ownKey)])];
}
