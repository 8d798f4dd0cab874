import { groupBy } from '../collections.ts';
import type { ProcessReport } from './usage.ts';

export interface FamilyRow extends ProcessReport {
  /** It is part of the same agent as the row above. */
  isNested: boolean;
}

/** Moves the processes of one agent together, launcher first, to where the first of them stood. */
export function byFamily(processes: ProcessReport[]): FamilyRow[] {
  const families = groupBy(processes, ({ pid, part_of: launcher }) => launcher ?? pid);
  return [...families.values()].flatMap((family) => {
    const launchers = family.filter(({ part_of: launcher }) => launcher === null);
    const helpers = family.filter(({ part_of: launcher }) => launcher !== null);
    return [...launchers, ...helpers].map((each, index) => ({ ...each, isNested: index > 0 }));
  });
}

export function treeName({ name, isNested }: FamilyRow): string {
  return isNested ? `└ ${name}` : name;
}
