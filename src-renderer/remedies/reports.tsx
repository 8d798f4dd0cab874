import type { ReactElement, ReactNode } from 'react';
import { groupBy } from '../../src-main/contract/collections.ts';
import { describeEffect } from '../../src-main/contract/leaks/wording.ts';
import type { Plan, Skipped } from '../../src-main/contract/remedies/plan.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import { describeChange, warningsAbout } from '../../src-main/contract/remedies/wording.ts';
import { Notice } from '../components/notice.tsx';

interface Item {
  pid: number;
  name?: string;
  note: string;
  place?: string;
  command?: string;
  warnings?: string[];
}

export function PlanReport({ plan }: { plan: Plan }): ReactElement {
  const isTarget = (pid: number): boolean => plan.targets.some((target) => target.pid === pid);
  const sessions = plan.ends.map(({ pid, name, fate, command }) => ({
    pid,
    name,
    note: fate,
    command: isTarget(pid) ? undefined : command,
  }));
  return (
    <>
      {plan.change && <Notice trouble>{describeChange(plan)}</Notice>}
      <ProcessList
        items={plan.targets.map((target) => ({
          ...target,
          note: target.reason,
          warnings: warningsAbout(target),
        }))}
      />
      {plan.targets.length > 0 && (
        <p>
          <strong>{describeEffect(plan)}</strong>
        </p>
      )}
      <ProcessList items={sessions} />
      <SkippedList skipped={plan.skipped} />
    </>
  );
}

export function ResultReport({ result }: { result: Result }): ReactElement {
  const attempts = result.attempts.map((attempt) => ({
    ...attempt,
    note: attempt.summary,
  }));
  return (
    <>
      <ProcessList items={attempts} />
      <p>
        Terminals in use: {result.after.total_ptys} (was {result.before.total_ptys})
      </p>
      <SkippedList skipped={result.skipped} />
    </>
  );
}

function SkippedList({ skipped }: { skipped: Skipped[] }): ReactNode {
  if (skipped.length === 0) return null;
  const items = skipped.map(({ pid, name, place, reason }) => ({
    pid,
    name,
    place,
    note: `is left alone since ${reason}`,
  }));
  return (
    <section className="skipped" aria-label="Left alone">
      <ProcessList items={items} />
    </section>
  );
}

/** Those that differ only by PID, as a group leak's do, share one row. */
function ProcessList({ items }: { items: Item[] }): ReactNode {
  if (items.length === 0) return null;
  const alike = groupBy(items, ({ name, note, place, command, warnings }) =>
    JSON.stringify([name, note, place, command, warnings]),
  );
  return (
    <ul className="rows">
      {[...alike.values()].map(([{ pid, name, note, place, command, warnings = [] }, ...others]) => (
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
            {warnings.map((warning) => (
              <p key={warning} className="trouble">
                {warning}
              </p>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
