import type { ReactElement, ReactNode } from 'react';
import { groupBy } from '../../src-main/contract/collections.ts';
import type { Resume } from '../../src-main/contract/remedies/details.ts';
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
import { describeForce, notesOnAttempt } from '../../src-main/contract/remedies/wording.ts';
import { Notice, Paragraphs } from '../components/notice.tsx';
import { ResumeLine } from './resume-line.tsx';
import { EndedTrees, PlannedTrees } from './tree-list.tsx';

interface Item {
  pid: number;
  name?: string;
  note: string;
  place?: string;
  command?: string;
  warnings?: string[];
  notes?: string[];
  resume?: Resume;
}

/** The children go between the targets and their effect. */
export function PlanReport({ plan, children }: { plan: Plan; children?: ReactNode }): ReactElement {
  const isTarget = (pid: number): boolean => plan.targets.some((target) => target.pid === pid);
  const isMixed = plan.verb.endsProcesses && plan.targets.some((target) => 'release' in target);
  const sessions = sessionsToList(plan).map(({ pid, name, fate, command }) => ({
    pid,
    name,
    note: plan.whileHung && !isTarget(pid) ? 'ends with it' : fate,
    command: isTarget(pid) ? undefined : command,
  }));
  const trees = plan.targets.filter((target) => 'members' in target);
  const singles = plan.targets.filter((target) => !('members' in target));
  const sharedNote = noteOnEach(plan);
  // Each target of a Force quit is one survivor, though it still carries the whole of its tree.
  if (plan.mode === 'force' && trees.length > 0 && !plan.change) return <p>{describeForce(plan)}</p>;
  return (
    <>
      {plan.change && <Notice trouble>{describeChange(plan)}</Notice>}
      <ProcessList
        items={singles.map((target) => ({
          ...target,
          note: target.reason,
          place: plan.whileHung ? undefined : target.place,
          warnings: [
            ...(isMixed && !('release' in target) ? ['It would be ended.'] : []),
            ...warningsAbout(target),
          ],
          notes: sharedNote ? [] : notesOnTarget(target),
        }))}
      />
      {sharedNote && <p>{sharedNote}</p>}
      {trees.length === 1 && <PlannedTrees trees={trees} />}
      {children}
      {plan.targets.length > 0 && (
        <p>
          <strong>{describePlanEffect(plan)}</strong>
        </p>
      )}
      {/* Several could push their effect out of sight, so they come after it. */}
      {trees.length > 1 && <PlannedTrees trees={trees} />}
      <ProcessList items={sessions} />
      <SkippedList skipped={plan.skipped} />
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
  }));
  return (
    <>
      <ProcessList items={attempts} />
      <EndedTrees attempts={trees} />
      {!whileHung && result.before && result.after && (
        <p>
          Terminals in use: {result.after.total_ptys} (was {result.before.total_ptys})
        </p>
      )}
      <SkippedList skipped={result.skipped} />
    </>
  );
}

function SkippedList({ skipped }: { skipped: Skipped[] }): ReactNode {
  if (skipped.length === 0) return null;
  const items = skipped.map((each) => ({ ...each, command: '', note: `is left alone since ${each.reason}` }));
  return (
    <section className="skipped" aria-label="Left alone">
      <ProcessList items={items} />
    </section>
  );
}

/** Those that differ only by PID, as a group leak's do, share one row. */
function ProcessList({ items }: { items: Item[] }): ReactNode {
  if (items.length === 0) return null;
  const alike = groupBy(items, ({ name, note, place, command, warnings, notes }) =>
    JSON.stringify([name, note, place, command, warnings, notes]),
  );
  return (
    <ul className="rows">
      {[...alike.values()].map(
        ([{ pid, name, note, place, command, warnings, notes, resume }, ...others]) => (
          <li key={pid}>
            <div className="grow">
              <p>
                <strong>{name}</strong>{' '}
                <span className="muted">
                  PID {pid}
                  {others.length > 0 && ` and ${others.length} more, each`}
                </span>{' '}
                {note}
              </p>
              {place && <p className="muted">{place}</p>}
              {command && <p className="command">{command}</p>}
              <Paragraphs texts={warnings} className="trouble" />
              <Paragraphs texts={notes} className="note" />
              {resume && <ResumeLine resume={resume} />}
            </div>
          </li>
        ),
      )}
    </ul>
  );
}
