import { nameOf } from '../../../contract/tasks/tasks.ts';
import { filesWithNewMarkers } from '../git/conflict-markers.ts';
import type { Git } from '../git/git.ts';
import { pathsChanged } from '../git/step.ts';
import { readRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';

/** `tree` has the worktree's files. One that the other side of a merge has with markers in it is none of this task's doing. */
export async function refuseIfMarked(inside: Git, task: Task, tree: string): Promise<void> {
  const marked = await filesWithNewMarkers(inside, { from: 'HEAD', to: tree });
  if (marked.length === 0) return;
  const other = await inside.commitOf('MERGE_HEAD');
  const againstOther = other ? await filesWithNewMarkers(inside, { from: other, to: tree }) : marked;
  const files = marked.filter((file) => againstOther.includes(file));
  if (files.length > 0) throw refusal('markersLeft', { task: nameOf(task), files, worktree: inside.folder });
}

/**
 * Of the files that git holds for unmerged, those that are still as it left them. It writes no markers into a binary
 * file, nor into one that a side deleted, and committing such a one would drop a side unseen.
 */
export async function untouchedConflicts(
  inside: Git,
  task: Task,
  unmerged: string[],
  tree: string,
): Promise<string[]> {
  if (unmerged.length === 0) return [];
  // Git's own record is from before rerere settled what it remembers.
  const ofGit = await inside.ask('rev-parse', '--quiet', '--verify', 'AUTO_MERGE');
  const asLeft = ofGit ?? readRecord(task).syncing?.stopped_at ?? 'HEAD';
  const touched = await pathsChanged(inside, { from: asLeft, to: tree });
  return unmerged.filter((file) => !touched.includes(file));
}
