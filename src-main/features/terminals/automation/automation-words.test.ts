import { expect, test } from 'vitest';
import { groupFindings } from '../../../contract/terminals/finding-groups.ts';
import { Machine, reachable } from '../../../testing/machine.ts';
import { Automation } from './automation.ts';

const FREES = { auto_release: ['gemini'] };
const ENDS = { auto_kill_threshold: 5 };

test.each([
  [{}, {}, undefined],
  [{ auto_kill_threshold: 50 }, {}, undefined],
  [FREES, {}, 'Honk frees these terminals by itself.'],
  [ENDS, {}, 'Honk is about to end this by itself.'],
  [FREES, { isHeld: true }, 'Honk will free these terminals by itself once the pause or snooze is over.'],
  [ENDS, { isHeld: true }, 'Honk will end this by itself once the pause or snooze is over.'],
  [FREES, { hasFailed: true }, expect.stringMatching(/could not. It will try again.$/)],
  [{ ...FREES, ...ENDS }, { hasFailed: true }, expect.stringMatching(/It will end this instead.$/)],
])('with %j and %j, an abandoned leaker’s row says %s', (pty, { isHeld, hasFailed }, sentence) => {
  const machine = new Machine();
  machine.leak(machine.run('node /bin/gemini', { access: reachable(), uid: process.geteuid() }), 10);
  const policy = { self: { ...machine.scan().policy.self, uid: process.geteuid() } };
  const assessment = machine.assess({ pty }, policy);
  const usage = machine.usage({ pty }, policy);
  const automation = new Automation({ settings: () => assessment.policy }, { mayActOn: () => !isHeld });

  const sorted = automation.sortOut(assessment, usage);
  const failed = hasFailed ? sorted.handled : sorted.failed;
  const [group] = groupFindings(usage.suspected_leaks);
  expect(automation.describe(group, { ...sorted, failed })).toEqual(sentence);
});
