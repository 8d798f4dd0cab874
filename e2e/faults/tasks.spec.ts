import { OPERATIONS, planRounds, playRound } from '../support/task-faults.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

/** Less than any of them takes, so that the kills land. */
const SPANS_MS = {
  start: 60,
  merge: 100,
  remove: 60,
  restore: 30,
  commit: 100,
  sync: 200,
  push: 50,
  finish: 400,
};

// `npm run faults:tasks` plays 200.
test('each command that changes a task, cut short: nothing is lost, and the command then works', async () => {
  needsPrivatePool();
  test.slow();
  const results = [];
  for (const round of planRounds(OPERATIONS.length)) results.push(await playRound(round, SPANS_MS));
  expect(results.map(({ landed }) => landed)).toContain(true);
});
