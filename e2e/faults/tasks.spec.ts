import { planRounds, playRound } from '../support/task-faults.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

/** Less than any of them takes, so that the kills land. */
const SPANS_MS = { start: 60, merge: 100, remove: 60, restore: 30 };

// `npm run faults:tasks` plays 200.
test('a start, a merge, a removal and a restore, each cut short: nothing is lost, and the command then works', async () => {
  needsPrivatePool();
  const results = [];
  for (const round of planRounds(4)) results.push(await playRound(round, SPANS_MS));
  expect(results.map(({ landed }) => landed)).toContain(true);
});
