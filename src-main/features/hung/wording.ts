import { describeDuration } from '../../contract/text/quantities.ts';
import { SECOND_MS } from '../../contract/units.ts';

export function describeHang(name: string, durationMs: number): string {
  return `${name} hung for ${describeDuration(durationMs / SECOND_MS)}`;
}

/** For a hang whose end nobody saw. */
export function describeUnseenHang(name: string, seenForMs: number): string {
  if (seenForMs < SECOND_MS) return `${name} hung for an unknown time`;
  return `${name} hung for at least ${describeDuration(seenForMs / SECOND_MS)}`;
}
