import type { ReactElement, ReactNode } from 'react';
import { describeEffect } from '../../src-main/contract/leaks/wording.ts';
import type { Plan, Skipped } from '../../src-main/contract/remedies/plan.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';

export function PlanReport({ plan }: { plan: Plan }): ReactElement {
  return (
    <>
      <ProcessList items={plan.targets.map((target) => ({ ...target, note: target.reason }))} />
      {plan.targets.length > 0 && (
        <p>
          <strong>{describeEffect(plan)}</strong>
        </p>
      )}
      <ProcessList items={plan.ends.map((session) => ({ ...session, note: `on ${session.pty}` }))} />
      <SkippedList skipped={plan.skipped} />
    </>
  );
}

export function ResultReport({ result }: { result: Result }): ReactElement {
  return (
    <>
      <ProcessList items={result.attempts.map((attempt) => ({ ...attempt, note: attempt.summary }))} />
      <SkippedList skipped={result.skipped} />
      <p>
        Terminals in use: {result.after.total_ptys} (was {result.before.total_ptys})
      </p>
    </>
  );
}

function SkippedList({ skipped }: { skipped: Skipped[] }): ReactNode {
  return <ProcessList items={skipped.map((each) => ({ ...each, note: `is left alone: ${each.reason}` }))} />;
}

function ProcessList({
  items,
}: {
  items: { pid: number; name?: string; command: string; note: string }[];
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <ul className="rows">
      {items.map(({ pid, name, command, note }) => (
        <li key={pid}>
          <div className="grow">
            <p>
              <strong>{name}</strong> <span className="muted">PID {pid}</span> {note}
            </p>
            <p className="command">{command}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}
