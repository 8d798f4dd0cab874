import { planRounds, playInside, playRound, timeStages } from '../support/release-faults.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';

test.beforeEach(() => {
  needsPrivatePool();
  needsDebugger();
});

// `npm run faults:release` plays 200.
test('Honk, killed in 6 releases: no target is harmed, and nothing is left behind', async () => {
  const spans = await timeStages(1);
  for (const round of planRounds(6)) {
    const { bytes } = await playRound(round, spans);
    expect(bytes, 'bytes that the target wrote, all of them checked').toBeGreaterThan(0);
  }
});

for (const [route, freed] of Object.entries({ debugger: 99, inspector: 100 })) {
  test(`Honk, killed while the ${route} is inside its target: the release is finished without it`, async () => {
    expect(await playInside(route)).toMatchObject({ freed });
  });
}
