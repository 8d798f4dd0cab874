import { addressOf } from '../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { pointerTo } from '../../src-main/contract/tasks/waiting.ts';
import { request } from '../bridge.ts';
import { showTabOf } from './chosen-task.ts';
import { workOn } from './task-work.ts';
import { setUnsent } from './unsent.ts';

export function commitTask(task: TaskSummary, message: string): void {
  void workOn(pointerTo(task), 'commit', async () => {
    const { commit, notes } = await request('commitTask', { ...addressOf(task), message });
    if (commit === null) return ['There was nothing to commit.', ...notes];
    setUnsent(task, { commitMessage: undefined });
    return ['Committed.', ...notes];
  });
}

/** A conflict needs no note of its own: the pane shows it for as long as it is open. */
export function syncTask(task: TaskSummary, choices: { rebase: boolean }): void {
  void workOn(pointerTo(task), 'sync', async () => {
    const { conflicts, notes } = await request('syncTask', { ...addressOf(task), ...choices });
    return conflicts.length > 0 ? notes : [`It is up to date with ${task.base_branch}.`, ...notes];
  });
}

export function finishSync(task: TaskSummary): void {
  void workOn(pointerTo(task), 'commit', async () => {
    const { notes } = await request('commitTask', addressOf(task));
    return ['Finished the sync.', ...notes];
  });
}

export function abortSync(task: TaskSummary): void {
  void workOn(pointerTo(task), 'sync', async () => {
    const { notes } = await request('syncTask', { ...addressOf(task), abort: true });
    return ['Aborted the sync.', ...notes];
  });
}

export function askToSettle(task: TaskSummary): void {
  void workOn(pointerTo(task), 'sync', async () => {
    const { conflicts, notes } = await request('syncTask', { ...addressOf(task), ask: true });
    if (conflicts.length === 0) return ['There was no conflict to resolve.', ...notes];
    showTabOf(pointerTo(task), 'Terminal');
    return ['The agent has been asked to resolve it.', ...notes];
  });
}

/** For a conflict that is only foreseen. The sync puts it into the files, where a shell can get at it. */
export function syncAndOpenShell(task: TaskSummary): void {
  void workOn(pointerTo(task), 'sync', async () => {
    const { conflicts, notes } = await request('syncTask', addressOf(task));
    showTabOf(pointerTo(task), 'Shell');
    return conflicts.length > 0 ? notes : ['There was no conflict to resolve.', ...notes];
  });
}

export function pushTask(task: TaskSummary, choices: { pr: boolean }): void {
  void workOn(pointerTo(task), 'push', async () => {
    const { remote, branch, pushed, url, notes } = await request('pushTask', {
      ...addressOf(task),
      ...choices,
    });
    const result = pushed ? `Pushed ${branch} to ${remote}.` : `${branch} is already on ${remote}.`;
    return [result, ...(url ? [{ url }] : []), ...notes];
  });
}
