import { expect, test } from 'vitest';
import { CLEAN_ALL } from '../../contract/remedies/requests.ts';
import { findingKey } from '../../contract/terminals/finding-groups.ts';
import { cleanAll } from '../../features/terminals/remedies/clean-all.ts';
import { Machine } from '../../testing/machine.ts';
import { planSparingSnoozed } from './sparing.ts';

test('Clean all leaves a snoozed finding and says why, but a person can still name it', () => {
  const machine = new Machine();
  const [gemini, claude] = [machine.run('gemini'), machine.run('claude')];
  machine.leak(gemini, 20);
  machine.leak(claude, 9);
  const findings = machine.usage().suspected_leaks;
  const known = { findings, snoozed: { [findingKey(findings[0])]: Infinity } };
  const planFor = (request) => planSparingSnoozed(machine.assess(), cleanAll, request, known);

  expect(planFor(CLEAN_ALL)).toMatchObject({
    targets: [{ pid: claude.pid }],
    skipped: [{ pid: gemini.pid, reason: 'it is snoozed' }],
    frees: 9,
  });
  expect(planFor({ ...CLEAN_ALL, targets: [{ pid: gemini.pid }] }).targets).toMatchObject([
    { pid: gemini.pid },
  ]);
});
