import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import type { Pty } from './ledger.ts';

/** The processes of the same agent directly above this one, nearest first: a worker's launcher, say. */
export function launchersOf({ ledger, label }: Assessment, subject: ObservedProcess): ObservedProcess[] {
  const { kind, name } = label(subject);
  if (kind !== 'agent') return [];
  const ancestors = ledger.tree.ancestors(subject);
  const firstStranger = ancestors.findIndex((each) => label(each).name !== name);
  return firstStranger < 0 ? ancestors : ancestors.slice(0, firstStranger);
}

/** Where a person would look for it. An agent's helper that has no terminal is found in its launcher's. */
export function terminalOf(assessment: Assessment, subject: ObservedProcess): Pty | null {
  const family = [subject, ...launchersOf(assessment, subject)];
  return family.map((each) => assessment.ledger.account(each).terminal).find((pty) => pty !== null) ?? null;
}
