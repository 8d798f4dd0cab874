import { groupBy, type NonEmpty } from '../../src-main/contract/collections.ts';
import { isChosenPort, withoutFlagValues } from '../../src-main/contract/leftovers/folding.ts';
import type { Member, TreeTarget } from '../../src-main/contract/remedies/target.ts';

/** A tree, with what the dialog says of it. */
export interface TreeItem extends TreeTarget {
  note: string;
  warnings: string[];
  notes: string[];
}

/** Trees of which the same is true share a row. Those with a warning lead, so that no fold can hide one. */
export function foldTrees(trees: TreeItem[]): NonEmpty<TreeItem>[] {
  const alike = groupBy(trees, (tree) => {
    const { name, place, note, warnings, notes, ports, members } = tree;
    const shape = members.map((member) => [member.depth, withoutFlagValues(member.command)]);
    return JSON.stringify([name, place, note, warnings, notes, ports.filter(isChosenPort), shape]);
  });
  const isWarnedOf = ([first]: NonEmpty<TreeItem>): number => Number(first.warnings.length > 0);
  return [...alike.values()].toSorted((a, b) => isWarnedOf(b) - isWarnedOf(a));
}

/** Neighbours of one name and depth, such as a browser's renderers, share a line unless one has children. */
export function foldMembers(members: Member[]): NonEmpty<Member>[] {
  const lines: NonEmpty<Member>[] = [];
  for (const [index, member] of members.entries()) {
    const line = lines.at(-1);
    const hasChildren = (members[index + 1]?.depth ?? 0) > member.depth;
    const isAlike = line?.[0].name === member.name && line[0].depth === member.depth;
    if (isAlike && !hasChildren) line.push(member);
    else lines.push([member]);
  }
  return lines;
}

/** The command of them all, or else what their commands have in common. */
export function commonCommand([first, ...others]: NonEmpty<
  Pick<Member, 'command' | 'command_outline'>
>): string {
  if (others.every(({ command }) => command === first.command)) return first.command;
  return others.every((each) => each.command_outline === first.command_outline) ? first.command_outline : '';
}
