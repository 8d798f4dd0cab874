import * as z from 'zod';
import { nameFiles } from './changes.ts';

/** For how long a removal can be undone. */
export const KEEP_DAYS = 30;

export const removedSchema = z.object({
  id: z.int(),
  slug: z.string(),
  title: z.string(),
  /** The checkout that held its file. */
  project_root: z.string(),
  removed_at: z.iso.datetime(),
  /** The first few of the ignored or uncommitted files and folders that are kept. */
  files: z.array(z.string()),
  file_count: z.int(),
  /** The first few of the ignored folders and copies that were deleted, since they can be had again. */
  dropped: z.array(z.string()),
});
export type RemovedTask = z.infer<typeof removedSchema>;

/** Empty when no file is kept. */
export function nameKeptFiles({ files, file_count: count }: RemovedTask): string {
  return nameFiles(files, count);
}
