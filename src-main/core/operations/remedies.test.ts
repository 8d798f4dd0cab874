import { expect, test } from 'vitest';
import { CLEAN_ALL } from '../../contract/remedies/requests.ts';
import { sectionOf } from '../../features/terminals/findings/section.ts';
import { cleanAll } from '../../features/terminals/remedies/clean-all.ts';
import { Machine } from '../../testing/machine.ts';
import { plan } from './remedies.ts';

test('Clean all leaves a snoozed finding and says why, but a person can still name it', async () => {
  const machine = new Machine();
  const [gemini, claude] = [machine.run('gemini'), machine.run('claude')];
  machine.leak(gemini, 20);
  machine.leak(claude, 9);
  const section = sectionOf(machine.usage());
  const snapshot = { sections: [section], snoozed: { [section.findings[0].snoozeKey]: Infinity } };
  const remedy = { ...cleanAll, meter: { ...cleanAll.meter, read: async () => machine.assess() } };
  const context = { features: async () => [{ remedies: [remedy] }], monitor: { snapshot } };

  expect(await plan.run(CLEAN_ALL, context)).toMatchObject({
    targets: [{ pid: claude.pid }],
    skipped: [{ pid: gemini.pid, reason: 'it is snoozed' }],
    frees: 9,
  });
  const named = await plan.run({ ...CLEAN_ALL, targets: [{ pid: gemini.pid }] }, context);
  expect(named.targets).toMatchObject([{ pid: gemini.pid }]);
});
