import { end } from './end.ts';
import type { Remedy } from './remedy.ts';

/** The remedies for a finding, gentlest first. */
export const REMEDIES: Remedy[] = [end];

export function remedyOfKind(kind: string): Remedy {
  const remedy = REMEDIES.find((each) => each.kind === kind);
  if (!remedy) throw new Error(`There is no remedy "${kind}".`);
  return remedy;
}
