import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { writeWhole } from '../../system/whole-file.ts';
import { localRef } from './branches.ts';
import type { Git } from './git.ts';
import { HOOKS_OF_A_MERGE, hooksFolder, installedHooks } from './hooks.ts';

interface Place {
  /** The caller deletes it. */
  folder: string;
  gitFolder: string;
  branch: string;
}

/**
 * A checkout in which to merge into a branch that no other is on. The repository is not told of it, so one that
 * a crash leaves behind is in nobody's way.
 */
export async function makeSpareCheckout(main: Git, { folder, gitFolder, branch }: Place): Promise<Git> {
  const adminFolder = path.join(folder, '.git');
  mkdirSync(adminFolder, { recursive: true });
  writeWhole(path.join(adminFolder, 'commondir'), `${gitFolder}\n`, { flush: false });
  writeWhole(path.join(adminFolder, 'HEAD'), `ref: ${localRef(branch)}\n`, { flush: false });

  // A relative `core.hooksPath` often names an ignored folder, which only the main checkout has.
  const spare = main.at(folder).withSetting('core.hooksPath', await hooksFolder(main));
  // Only a hook would look at the files, and a large repository takes long to check out.
  const hasHooks = (await installedHooks(spare, HOOKS_OF_A_MERGE)).length > 0;
  await spare.run('read-tree', '--reset', ...(hasHooks ? ['-u'] : []), 'HEAD');
  return spare;
}
