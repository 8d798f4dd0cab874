import type { ReactElement } from 'react';
import { type ProjectSummary, type TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { labelOfTask } from '../../src-main/contract/tasks/waiting.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import { Notice } from '../components/notice.tsx';
import { useAction } from '../queries.ts';
import { Dismissible } from './dismissible.tsx';
import { refreshProjects } from './projects.ts';

/** For the tasks that a reboot, or the end of their host, has cut off. */
export function RecoveryOffer({ projects = [] }: { projects: ProjectSummary[] | undefined }): ReactElement {
  const interrupted = projects.flatMap(({ tasks }) => tasks).filter((task) => task.interrupted);
  const answer = useAction((isResumed: boolean) => settle(isResumed).finally(refreshProjects));
  const failures = answer.error ? [answer.error] : (answer.value ?? []);
  const isResuming = answer.isWorking && answer.argument;
  return (
    <>
      {interrupted.length > 0 && (
        <Notice>
          <span className="offer">
            <span className="grow">{describeInterrupted(interrupted)}</span>
            <button disabled={answer.isWorking} onClick={() => answer.run(false)}>
              Leave stopped
            </button>
            <button disabled={answer.isWorking} onClick={() => answer.run(true)}>
              {isResuming ? 'Resuming…' : 'Resume'}
            </button>
          </span>
        </Notice>
      )}
      <Dismissible sentences={failures} trouble onDismiss={answer.reset} />
    </>
  );
}

/** Returns a sentence for each task that could not be resumed. */
async function settle(isResumed: boolean): Promise<string[]> {
  if (!isResumed) {
    await request('leaveStopped');
    return [];
  }
  const { failed } = await request('recoverTasks', {});
  return failed.map((task) => `${labelOfTask(task)} was not resumed: ${task.reason}`);
}

function describeInterrupted(tasks: TaskSummary[]): string {
  const [first] = tasks;
  const subject =
    first && tasks.length === 1 ? `${labelOfTask(first)} was` : `${plural(tasks.length, 'task')} were`;
  return `${subject} running when this computer shut down, or Honk’s background process for tasks ended.`;
}
