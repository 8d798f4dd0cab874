import { isLive } from '../../../../contract/tasks/tasks.ts';
import { shellText } from '../../../../contract/text/shell.ts';
import { reword } from '../../../../features/tasks/refusals/refusal.ts';

/** The wire format fixes some terse messages, so what to do about each is said beside it. */
export function hintFor(error: unknown, operand: string): string | null {
  const task = shellText([operand]);
  return reword(error, {
    taskNotFound: () => 'List the tasks with: honk agency status --all',
    baseNotFound: () => 'Make it, or name another: with --base-branch, or as base_branch in the task’s file.',
    cannotStart: ({ status }) =>
      isLive(status)
        ? `It is already running. See it with: honk agency attach ${task}`
        : `To work on it again, set its status to stopped with: honk agency edit ${task}`,
    cannotStop: () => 'It is not running.',
    notRunning: ({ status }) =>
      status === 'draft'
        ? `Start it with: honk agency start ${task}`
        : `See its last screen with: honk agency logs ${task}`,
  });
}
