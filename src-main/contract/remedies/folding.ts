import { groupBy, type NonEmpty } from '../collections.ts';

/** Up to this many are listed one by one, since their places and commands are what tells them apart. */
const MOST_UNFOLDED = 3;

interface Listed {
  name?: string;
  place?: string;
  command?: string;
}

/** The rows of a plan or a result. Processes of one name share a row when `saidOf` is the same for each. */
export function foldAlike<Item extends Listed>(
  items: Item[],
  saidOf: (item: Item) => unknown,
): NonEmpty<Item>[] {
  const alike = groupBy(items, (item) => JSON.stringify([item.name, saidOf(item)]));
  return [...alike.values()].flatMap((group) =>
    group.length > MOST_UNFOLDED ? [group] : identicalIn(group),
  );
}

/** Each is of those that differ only by their PID. */
export function identicalIn<Item extends Listed>(items: Item[]): NonEmpty<Item>[] {
  return [...groupBy(items, ({ place, command }) => JSON.stringify([place, command])).values()];
}

/** "PID 12", or "PID 12 and 13 more, each", which a singular verb can follow. */
export function describePids([{ pid }, ...others]: NonEmpty<{ pid: number }>): string {
  return others.length > 0 ? `PID ${pid} and ${others.length} more, each` : `PID ${pid}`;
}
