import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';

/** Few enough to keep `npm test` under half an hour. `npm run faults:kill` asks for more. */
export const KILLS = Number(process.env.HONK_TEST_KILLS ?? 15);

/** Seeded pauses, one for each round. They choose the moment of a fault, and wait for nothing. */
export function randomMoments(rounds, longestMs) {
  return fc.sample(fc.noBias(fc.nat(longestMs)), { seed: 9, numRuns: rounds }).map((ms) => () => delay(ms));
}
