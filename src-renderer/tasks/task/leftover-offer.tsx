import { useState, type ReactNode } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { describePorts, plural } from '../../../src-main/contract/text/quantities.ts';
import { Notice } from '../../components/notice.tsx';
import { useScanned } from '../../queries.ts';
import { EndLeftoversDialog } from './questions.tsx';

/** The way out of a refusal, for a task whose agent has gone and has left something that Honk may end. */
export function LeftoverOffer({ task }: { task: TaskSummary }): ReactNode {
  const { value: leftovers = [], error } = useScanned('taskLeftovers', addressOf(task));
  const [isAsking, setIsAsking] = useState(false);
  const endable = leftovers.filter(({ obstacle }) => obstacle === null);
  const ports = [...new Set(endable.flatMap((each) => each.ports))];
  return (
    <>
      {error && <Notice trouble>Honk cannot say what this task has left running: {error}</Notice>}
      {endable.length > 0 && (
        <div className="notice offer">
          <p className="grow">
            Honk can end {plural(endable.length, 'leftover')} of this task
            {ports.length > 0 && `, on ${describePorts(ports)}`}.
          </p>
          <button onClick={() => setIsAsking(true)}>End leftovers…</button>
        </div>
      )}
      {isAsking && <EndLeftoversDialog task={task} onClose={() => setIsAsking(false)} />}
    </>
  );
}
