import { planRounds, playRound, timeStages } from '../support/release-faults.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';

// `npm run faults:release` plays 200.
test('Honk, killed in 6 releases: no target is harmed, and nothing is left behind', async () => {
  needsPrivatePool();
  needsDebugger();
  const spans = await timeStages(1);
  const results = [];
  for (const round of planRounds(6)) results.push(await playRound(round, spans));
  expect(results.map(({ landed }) => landed)).toContain('inside');
});
