import { expect, test } from 'vitest';
import { makePlan } from '../../core/remedies/plan.ts';
import { Machine, SELF_PID } from '../../testing/machine.ts';
import { resume } from './resume.ts';

function refusalOf(details, policy = {}) {
  const machine = new Machine();
  const { pid } = machine.run('editor', { state: 'stopped', ...details });
  const assessment = machine.assess({ safety: { protect: ['editor'] } }, policy);
  return makePlan(assessment, resume, { remedy: 'resume', mode: 'named', targets: [{ pid }] }).skipped[0]
    ?.reason;
}

test('neither the protect list nor a broken file keeps an app stopped', () => {
  expect(refusalOf({})).toBeUndefined();
  expect(refusalOf({}, { problem: 'line 1' })).toBeUndefined();
});

test.for([
  ['part of Honk', { pid: SELF_PID }, {}],
  ['below 100', { pid: 50 }, {}],
  ['root', { uid: 0 }, {}],
  ['HONK_SCOPE', {}, { scope: '/elsewhere' }],
])('what is not Honk’s to touch stays stopped: %s', ([reason, details, policy]) => {
  expect(refusalOf(details, policy)).toContain(reason);
});
