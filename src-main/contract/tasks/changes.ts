import * as z from 'zod';

/** Enough to see what kind of files they are, in a message of a line or two. */
const MAX_FILES_NAMED = 5;

export const changedFileSchema = z.object({
  path: z.string(),
  /** Its earlier path, when it was renamed. */
  old_path: z.string().nullable(),
  change: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** Lines. Both are null for a file that is binary, or too large to compare. */
  added: z.int().nullable(),
  removed: z.int().nullable(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

/** Everything that a task changed since it left its base: commits, edits and untracked files. */
export const changesSchema = z.object({
  files: z.array(changedFileSchema),
  commits: z.int(),
  /** The files whose changes no commit holds yet. A merge waits for them. */
  uncommitted: z.int(),
  /** What the files leave out, as sentences. */
  notes: z.array(z.string()),
});
export type TaskChanges = z.infer<typeof changesSchema>;

export const filePatchSchema = z.object({
  /** As `git diff` prints it. Null when it is too large to show. */
  patch: z.string().nullable(),
});
export type FilePatch = z.infer<typeof filePatchSchema>;

/** As ".env, dev.db and 3 more". `total` is for a list that has been cut short already. */
export function nameFiles(files: string[], total = files.length): string {
  const named = files.slice(0, MAX_FILES_NAMED).join(', ');
  return total > MAX_FILES_NAMED ? `${named} and ${total - MAX_FILES_NAMED} more` : named;
}
