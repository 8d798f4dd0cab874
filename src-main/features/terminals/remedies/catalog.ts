import type { Remedy } from '../../../core/remedies/remedy.ts';
import { close } from '../close/close.ts';
import { release } from '../release/release.ts';
import { restart } from '../restart/restart.ts';
import { cleanAll } from './clean-all.ts';
import { end } from './end.ts';

/** The remedies for a finding, gentlest first. */
export const REMEDIES: Remedy[] = [release, restart, end];

export function remedyOfKind(kind: string): Remedy {
  const remedy = [...REMEDIES, close, cleanAll].find((each) => each.kind === kind);
  if (!remedy) throw new Error(`There is no remedy "${kind}".`);
  return remedy;
}
