import path from 'node:path';
import { errorMessage } from '../../../contract/text/display-text.ts';
import type { Git } from './git.ts';
import { adminFolderOf } from './links.ts';
import { changesOf, SUBMODULE_MODE, type Step } from './step.ts';

/**
 * Git moves a submodule's pointer, and leaves its checkout behind. A commit of everything would then move the pointer
 * back. Returns a note for each that could not follow.
 */
export async function followSubmodules(inside: Git, step: Step): Promise<string[]> {
  const notes: string[] = [];
  for (const { path: folder, from, to } of await changesOf(inside, step)) {
    if (from?.mode !== SUBMODULE_MODE || to?.mode !== SUBMODULE_MODE) continue;
    const submodule = inside.at(path.join(inside.folder, folder));
    const isBehind =
      adminFolderOf(submodule.folder) !== null && (await submodule.commitOf('HEAD')) === from.object;
    if (!isBehind) continue;
    const update = ['--literal-pathspecs', 'submodule', 'update', '--checkout', '--recursive', '--', folder];
    await inside.run(...update).catch((error: unknown) => {
      notes.push(
        `The submodule ${folder} is still at its old commit, which a commit would record. First run git submodule update there (${errorMessage(error)}).`,
      );
    });
  }
  return notes;
}
