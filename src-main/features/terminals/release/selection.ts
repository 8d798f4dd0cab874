import { groupBy } from '../../../contract/collections.ts';
import { STDERR, type Descriptor, type ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { passingJobsOf } from '../ledger/inheritance.ts';
import { holdersOf, type Pty } from '../ledger/ledger.ts';
import type { WhyLeft } from './job.ts';

/** What a release would take from one process, whichever its route. */
export interface Selection {
  takes: Map<Pty, Descriptor[]>;
  /** The cause for each of its other leaked PTYs. */
  left: WhyLeft[];
  /** Other processes that hold its PTYs too, and could be released along with it. */
  sharers: Set<ObservedProcess>;
}

/** Decides what to take from processes that are released together. A PTY goes whole or not at all. */
export function selectPtys(
  assessment: Assessment,
  subjects: ObservedProcess[],
  isUnattended: boolean,
): Map<ObservedProcess, Selection> {
  const lettingGo = new Set([
    ...subjects,
    ...passersBy(assessment, subjects),
    ...passingJobsOf(assessment, subjects),
  ]);
  const holdings = new Map(subjects.map((each) => [each, groupBy(each.descriptors ?? [], ({ pty }) => pty)]));

  function whyHolderNeeds(holder: ObservedProcess, pty: Pty): WhyLeft | null {
    const descriptors = holdings.get(holder)?.get(pty.id) ?? [];
    const watched = assessment.access.get(holder)?.watched;
    if (descriptors.some(({ fd }) => fd <= STDERR)) return 'stdio';
    if (descriptors.some(({ fd }) => watched?.has(fd))) return 'watched';
    // A process that holds both ends may be using them as a pipe to itself.
    const holdsBothEnds = new Set(descriptors.map(({ end }) => end)).size > 1;
    return isUnattended && holdsBothEnds && !pty.quiet ? 'paired' : null;
  }

  function whyLeft(pty: Pty): WhyLeft | null {
    const holders = holdersOf(pty);
    if (holders.some((each) => !lettingGo.has(each))) return 'shared';
    if (assessment.freshLeaks.has(pty.id) || !pty.node) return 'fresh';
    return holders.map((holder) => whyHolderNeeds(holder, pty)).find(Boolean) ?? null;
  }

  function selectionOf(subject: ObservedProcess): Selection {
    const selection: Selection = { takes: new Map(), left: [], sharers: new Set() };
    for (const pty of assessment.ledger.leaksHeldBy(subject)) {
      const cause = whyLeft(pty);
      if (cause) selection.left.push(cause);
      else selection.takes.set(pty, holdings.get(subject)?.get(pty.id) ?? []);
      for (const holder of holdersOf(pty)) if (!lettingGo.has(holder)) selection.sharers.add(holder);
    }
    return selection;
  }

  return new Map(subjects.map((subject) => [subject, selectionOf(subject)]));
}

/**
 * Honk, and the rest of the command that runs it when a leaker started that. They may have inherited
 * every master, and are about to exit.
 */
function passersBy({ ledger: { tree }, policy }: Assessment, subjects: ObservedProcess[]): ObservedProcess[] {
  const self = tree.get(policy.self.pid);
  if (!self) return [];
  const line = [self, ...tree.ancestors(self)];
  const leakerAt = line.findIndex((each) => subjects.includes(each));
  const command = leakerAt > 0 ? line[leakerAt - 1] : undefined;
  return command ? [command, ...tree.descendants(command)] : [self];
}
