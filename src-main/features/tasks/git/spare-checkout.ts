import path from 'node:path';
import { localRef } from './branches.ts';
import type { Git } from './git.ts';
import { HOOKS_OF_A_MERGE, hooksFolder, installedHooks } from './hooks.ts';
import { register } from './links.ts';

/**
 * A checkout in which to merge into a branch that no other is on. The repository is not told of it, so one that
 * a crash leaves behind is in nobody's way. The caller deletes `folder`.
 */
export async function makeSpareCheckout(
  main: Git,
  folder: string,
  gitFolder: string,
  branch: string,
): Promise<Git> {
  register(path.join(folder, '.git'), gitFolder, branch);

  // A relative `core.hooksPath` often names an ignored folder, which only the main checkout has.
  const spare = main.at(folder).withSetting('core.hooksPath', await hooksFolder(main));
  await spare.run('symbolic-ref', 'HEAD', localRef(branch));
  // Only a hook would look at the files, and a large repository takes long to check out.
  const hasHooks = (await installedHooks(spare, HOOKS_OF_A_MERGE)).length > 0;
  await spare.run('read-tree', '--reset', ...(hasHooks ? ['-u'] : []), 'HEAD');
  return spare;
}
