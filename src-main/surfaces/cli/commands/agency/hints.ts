import { KEEP_DAYS, nameKeptFiles, type RemovedTask } from '../../../../contract/tasks/removed.ts';
import { nameOf } from '../../../../contract/tasks/tasks.ts';
import { shellText } from '../../../../contract/text/shell.ts';

/** The wire format fixes these terse messages, so what to do about each is said beside it. */
const HINTS: [message: RegExp, hint: (task: string) => string][] = [
  [/^task not found$/, () => 'List the tasks with: honk agency status --all'],
  [
    /^base branch not found/,
    () => 'Make it, or name another: with --base-branch, or as base_branch in the task’s file.',
  ],
  [
    /: (Running|Idle) -> Running$/,
    (task) => `It is already running. See it with: honk agency attach ${task}`,
  ],
  [
    /: (Merged|Reviewed) -> Running$/,
    (task) => `To work on it again, set its status to stopped with: honk agency edit ${task}`,
  ],
  [/ -> Stopped$/, () => 'It is not running.'],
  [/not running \(status: Draft\)$/, (task) => `Start it with: honk agency start ${task}`],
  [/^cannot attach: task is not running/, (task) => `See its last screen with: honk agency logs ${task}`],
];

export function hintFor(message: string, task: string): string | null {
  const [, hint] = HINTS.find(([pattern]) => pattern.test(message)) ?? [];
  return hint?.(shellText([task])) ?? null;
}

export function howToUndo(kept: RemovedTask): string {
  const files = kept.file_count > 0 ? `, with ${nameKeptFiles(kept)}` : '';
  const dropped =
    kept.dropped.length > 0 ? ` Deleted, since they can be had again: ${kept.dropped.join(', ')}.` : '';
  return `Its prompt and any commits are kept for ${KEEP_DAYS} days${files}.${dropped} To undo this: honk agency restore ${nameOf(kept)}`;
}
