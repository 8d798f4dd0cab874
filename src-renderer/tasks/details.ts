import { useQueries } from '@tanstack/react-query';
import type { TaskDetails } from '../../src-main/contract/tasks/details.ts';
import { addressOf } from '../../src-main/contract/tasks/requests.ts';
import type { ProjectSummary, TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo } from '../../src-main/contract/tasks/waiting.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { polling, queryClient, queryOf, useReading, type Loaded } from '../queries.ts';

// Each look scans the processes and runs git in every worktree, so the whole list is asked for less often.
const CHOSEN_POLL_MS = 3000;
const LIST_POLL_MS = 15_000;

/** Has no value for a task that cannot have any: a draft, or one whose repository has gone. */
export function useDetails(task: TaskSummary | undefined, isStranded: boolean): Loaded<TaskDetails> {
  const enabled = task !== undefined && task.status !== 'draft' && !isStranded;
  const query = queryOf('taskDetails', task && addressOf(task));
  const { value, error, isStale } = useReading({
    ...query,
    ...polling('taskDetails', CHOSEN_POLL_MS),
    enabled,
  });
  return enabled ? { value: value?.[0], error: isStale ? undefined : error } : {};
}

/** By `keyOfTask`. The error is that of the first repository that has one. */
export function useAllDetails(projects: ProjectSummary[]): {
  byTask: Map<string, TaskDetails>;
  error?: string;
} {
  const begun = projects.filter(
    ({ missing, tasks }) => !missing && tasks.some(({ status }) => status !== 'draft'),
  );
  const results = useQueries({
    queries: begun.map(({ root }) => ({
      ...queryOf('taskDetails', { project_root: root }),
      ...polling('taskDetails', LIST_POLL_MS),
    })),
  });
  const all = results.flatMap(({ data }) => data ?? []);
  const error = results.find((result) => result.error)?.error;
  return {
    byTask: new Map(all.map((details) => [keyOfTask(pointerTo(details)), details])),
    error: error ? errorMessage(error) : undefined,
  };
}

/** Resolves once the chosen task is shown as git now has it. The rest of the list follows. */
export async function refreshDetails(): Promise<void> {
  const isOfOneTask = ({ queryKey }: { queryKey: readonly unknown[] }): boolean =>
    Object.hasOwn(queryKey[1] ?? {}, 'task');
  void queryClient.invalidateQueries({
    queryKey: ['taskDetails'],
    predicate: (query) => !isOfOneTask(query),
  });
  await Promise.all([
    queryClient.invalidateQueries({ queryKey: ['taskDetails'], predicate: isOfOneTask }),
    queryClient.invalidateQueries({ queryKey: ['taskChanges'] }),
  ]);
}
