import type { Successor, TreeAttempt } from '../../../contract/remedies/result.ts';
import { keyOf, refOf } from '../../../core/processes/observation.ts';
import { nameOfTree } from '../report.ts';
import type { Survey } from '../survey.ts';

/**
 * The leftovers that have started since, from the same agent and folder. A supervisor may detach a new copy on its
 * way out, but nothing proves whose child that is, so it is only named. Undefined for none.
 */
export function findSuccessors(
  before: Survey,
  after: Survey,
): (attempt: TreeAttempt) => Successor[] | undefined {
  const newborn = after.trees.filter(({ root }) => !before.tree.withKey(keyOf(root)));
  return ({ pid, members }) => {
    const root = before.tree.get(pid);
    const origin = root && before.treeOf.get(root)?.origin;
    const alike = newborn.filter(
      (tree) =>
        tree.root.folder === root?.folder &&
        tree.origin.agent === origin?.agent &&
        !members.some((member) => member.pid === tree.root.pid),
    );
    if (alike.length === 0) return undefined;
    return alike.map((tree) => ({ ...refOf(tree.root), name: nameOfTree(after, tree.root) }));
  };
}
