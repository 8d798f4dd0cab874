import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { removedSchema } from '../../../contract/tasks/tasks.ts';
import { namesIn, readJson } from '../../../system/files.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER, writeWhole } from '../../../system/whole-file.ts';
import type { Git } from '../git/git.ts';
import { gitFolderOf, type Repository } from '../git/repository.ts';
import { keyOf, recordSchema } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';

const PARTS = {
  manifest: 'removed.json',
  taskFile: 'task.md',
  lastScreen: 'screen.json',
  /** What is left of its worktree. */
  files: 'files',
  /** The names of the files that were dropped from there because git has them. */
  dropped: 'dropped',
  /** Git's own folder for its worktree, with its submodules, and one for each worktree inside that. */
  adminFolders: 'worktrees',
} as const;

const checkoutSchema = z.object({
  /** Of its folder in `.git/worktrees`. */
  name: z.string(),
  /** From the task's worktree, which is itself the empty path. */
  folder: z.string(),
  head: z.string().nullable(),
});
export type ArchivedCheckout = z.infer<typeof checkoutSchema>;

const manifestSchema = removedSchema.extend({
  version: z.literal(1),
  created_at: z.string(),
  /** Where its branch was. */
  tip: z.string().nullable(),
  checkouts: z.array(checkoutSchema),
  record: recordSchema,
});
export type Manifest = z.infer<typeof manifestSchema>;

/**
 * All that is kept of one removed task: a folder in `.git/agency/removed`, and refs that save its commits from
 * git's pruning. A task that is listed and has an archive was interrupted on its way in or out.
 */
export class Archive {
  readonly folder: string;
  readonly #refs: string;

  constructor(repository: Repository, key: string) {
    this.folder = path.join(archivesFolder(repository), key);
    this.#refs = `refs/agency/removed/${key}/`;
  }

  static of(task: Task): Archive {
    return new Archive(task.repository, keyOf(task));
  }

  static allIn(repository: Repository): Archive[] {
    const keys = repository.gitFolder ? namesIn(archivesFolder(repository)) : [];
    return keys.map((key) => new Archive(repository, key));
  }

  pathOf(part: keyof typeof PARTS, ...below: string[]): string {
    return path.join(this.folder, PARTS[part], ...below);
  }

  /** Null when nothing is kept. */
  read(): Manifest | null {
    return readJson(this.pathOf('manifest'), manifestSchema);
  }

  write(part: 'manifest' | 'taskFile' | 'dropped', content: string | Buffer): void {
    mkdirSync(this.pathOf('adminFolders'), { recursive: true, mode: PRIVATE_FOLDER });
    writeWhole(this.pathOf(part), content, { mode: PRIVATE_FILE });
  }

  /** Each is a commit or a tree. */
  async hold(git: Git, objects: string[]): Promise<void> {
    const input = [...new Set(objects)].map((id) => `update ${this.#refs}${id} ${id}\n`).join('');
    await git.output(['update-ref', '--stdin'], { input });
  }

  /** The manifest goes first, so that half an archive is never taken for a whole one. */
  async delete(git: Git): Promise<void> {
    await rm(this.pathOf('manifest'), { force: true });
    const input = await git.output(['for-each-ref', '--format=delete %(refname)', this.#refs]);
    await git.output(['update-ref', '--stdin'], { input });
    await rm(this.folder, { recursive: true, force: true });
  }
}

function archivesFolder(repository: Repository): string {
  return path.join(gitFolderOf(repository), 'agency', 'removed');
}
