import { useMemo } from 'react';
import { addressOf, type TaskAddress } from '../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../src-main/contract/tasks/tasks.ts';

/** The same object for as long as it is the same task, though each read of the list brings a new summary. */
export function useAddress({ project_root: root, id, slug }: TaskSummary): TaskAddress {
  return useMemo(() => addressOf({ project_root: root, id, slug }), [root, id, slug]);
}
