import type { Leftovers } from '../../../contract/leftovers/leftovers.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { Survey } from '../survey.ts';

/** What this feature needs of the one that knows tasks. Undefined when the task has gone. */
export type TitleOfTask = (worktree: string) => Promise<string | undefined>;

/** A slug made from a prompt in another script is only `task`, so the tray and the alerts need the title. */
export async function addTitles(report: Leftovers, found: Survey, titleOf: TitleOfTask): Promise<void> {
  const worktrees = new Map([
    ...[...found.agents.keys()].map(({ head, worktree }) => [head.pid, worktree] as const),
    ...found.trees.map(({ root, origin }) => [root.pid, origin.worktree] as const),
  ]);
  for (const each of [...report.leftovers, ...report.agents]) {
    const worktree = worktrees.get(each.pid);
    const title = worktree && (await titleOf(worktree));
    if (title) each.task_title = displayText(title);
  }
}
