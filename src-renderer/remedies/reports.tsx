import type { ReactElement, ReactNode } from 'react';
import {
  describeChange,
  describePlanEffect,
  noteOnEach,
  notesOnTarget,
  sessionsToList,
  warningsAbout,
} from '../../src-main/contract/remedies/plan-wording.ts';
import type { Plan, Skipped } from '../../src-main/contract/remedies/plan.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import type { Target } from '../../src-main/contract/remedies/target.ts';
import { describeForce, notesOnAttempt } from '../../src-main/contract/remedies/wording.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { Notice } from '../components/notice.tsx';
import { ProcessList, type Item } from './process-list.tsx';
import { EndedTrees, PlannedTrees } from './tree-list.tsx';

const WHY_SAFE = 'It is safe to end: no tab or pane leads to it any more, and it has no work under way.';

/** The effect comes first, where no number of targets can push it out of sight. The children follow the targets. */
export function PlanReport({ plan, children }: { plan: Plan; children?: ReactNode }): ReactElement {
  const sessions = sessionsToList(plan).map((each) => ({
    ...each,
    note: plan.whileHung ? 'ends with it' : each.fate,
  }));
  const trees = plan.targets.filter((target) => 'members' in target);
  const toFree = plan.targets.filter((target) => 'release' in target);
  const others = plan.targets.filter((target) => !('members' in target) && !('release' in target));
  const sharedNote = noteOnEach(plan);

  const toItem = (target: Target): Item => ({
    ...target,
    note: target.reason,
    place: plan.whileHung ? undefined : target.place,
    warnings: warningsAbout(target),
    notes: [
      ...(plan.mode === 'clean' && 'signal' in target ? [WHY_SAFE] : []),
      ...(sharedNote ? [] : notesOnTarget(target)),
    ],
  });
  // Each target of a Force quit is one survivor, though it still carries the whole of its tree.
  if (plan.mode === 'force' && trees.length > 0 && !plan.change) return <p>{describeForce(plan)}</p>;
  return (
    <>
      {plan.change && <Notice trouble>{describeChange(plan)}</Notice>}
      {plan.targets.length > 0 && <p className="effect">{describePlanEffect(plan)}</p>}
      {/* What would end comes first, where it cannot be missed. */}
      <ProcessList items={[...others.map(toItem), ...sessions, ...toFree.map(toItem)]} />
      {sharedNote && <p>{sharedNote}</p>}
      <PlannedTrees trees={trees} />
      {children}
    </>
  );
}

export function ResultReport({ result, whileHung }: { result: Result; whileHung?: boolean }): ReactElement {
  const trees = result.attempts.filter((attempt) => 'members' in attempt);
  const singles = result.attempts.filter((attempt) => !('members' in attempt));
  const attempts = singles.map((attempt) => ({
    ...attempt,
    note: attempt.summary,
    place: whileHung ? undefined : attempt.place,
    notes: notesOnAttempt(attempt),
    gentler: undefined,
  }));
  return (
    <>
      <ProcessList items={attempts} />
      <EndedTrees attempts={trees} />
      {!whileHung && result.before && result.after && (
        <p>
          Terminals taken: {result.after.total_ptys} (was {result.before.total_ptys})
        </p>
      )}
    </>
  );
}

/** It stands outside the part of the dialog that scrolls, so that no long plan can hide it. */
export function LeftAlone({ skipped }: { skipped: Skipped[] }): ReactNode {
  if (skipped.length === 0) return null;
  const items = skipped.map((each) => ({
    ...each,
    command: '',
    note: `is left alone, since ${each.reason}`,
  }));
  return (
    <section className="skipped" aria-label="Left alone" tabIndex={0}>
      <p className="muted small">Honk leaves {plural(skipped.length, 'process')} alone</p>
      <ProcessList items={items} />
    </section>
  );
}
