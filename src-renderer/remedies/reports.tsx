import type { ReactElement, ReactNode } from 'react';
import { describeEffect, sentence } from '../../src-main/contract/leaks/wording.ts';
import type { Plan, Skipped } from '../../src-main/contract/remedies/plan.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import { describeChange, foldSkipped } from '../../src-main/contract/remedies/wording.ts';
import { Notice } from '../components/notice.tsx';

interface Item {
  pid: number;
  name?: string;
  note: string;
  place?: string;
  command?: string;
  caution?: string;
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
      <ProcessList items={plan.targets.map((target) => ({ ...target, note: target.reason }))} />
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
    caution: undefined,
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
  const items = foldSkipped(skipped).map(({ pid, name, place, reason, others }) => {
    const company = others > 0 ? `, with ${others} more,` : '';
    return { pid, name, place, note: `is left alone${company} since ${reason}` };
  });
  return (
    <section className="skipped" aria-label="Left alone">
      <ProcessList items={items} />
    </section>
  );
}

function ProcessList({ items }: { items: Item[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <ul className="rows">
      {items.map(({ pid, name, note, place, command, caution }) => (
        <li key={pid}>
          <div className="grow">
            <p>
              <strong>{name}</strong> <span className="muted">PID {pid}</span> {note}
            </p>
            {place && <p className="muted">{place}</p>}
            {command && <p className="command">{command}</p>}
            {caution && <p className="trouble">{sentence(caution)}</p>}
          </div>
        </li>
      ))}
    </ul>
  );
}
