import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Survey } from '../assessment/survey.ts';
import type { Pty } from './ledger.ts';

/** The processes of the same agent directly above this one, nearest first: a worker's launcher, say. */
export function launchersOf({ ledger, label }: Survey, subject: ObservedProcess): ObservedProcess[] {
  const { kind, name } = label(subject);
  if (kind !== 'agent') return [];
  const ancestors = ledger.tree.ancestors(subject);
  const firstStranger = ancestors.findIndex((each) => label(each).name !== name);
  return firstStranger < 0 ? ancestors : ancestors.slice(0, firstStranger);
}

/** Where a person would look for it. An agent's helper that has no terminal is found in its launcher's. */
export function terminalOf(survey: Survey, subject: ObservedProcess): Pty | null {
  const family = [subject, ...launchersOf(survey, subject)];
  return family.map((each) => survey.ledger.account(each).terminal).find((pty) => pty !== null) ?? null;
}
