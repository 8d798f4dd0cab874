import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';

/** Seeded pauses, one for each round. They choose the moment of a fault, and wait for nothing. */
export function randomMoments(rounds, longestMs) {
  return fc.sample(fc.noBias(fc.nat(longestMs)), { seed: 9, numRuns: rounds }).map((ms) => () => delay(ms));
}
