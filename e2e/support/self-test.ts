import { expect } from '@playwright/test';
import { canDebug, isLinux } from './scene.ts';
import { expectToMatchSchema } from './schemas.ts';

export const SELF_TEST = ['doctor', '--self-test', '--json'];

/** Reads the one envelope that a run printed. `statuses` has each step's, by its name. */
export function readSelfTest(stdout) {
  const envelope = JSON.parse(stdout);
  expectToMatchSchema('result.v1.json', envelope);
  expectToMatchSchema('self-test.v1.json', envelope.facts);
  const steps = [...envelope.facts.steps, ...envelope.facts.more_steps];
  const by = (field) => Object.fromEntries(steps.map((step) => [step.name, step[field]]));
  return { ...envelope, statuses: by('status'), details: by('detail') };
}

export async function runSelfTest(scene, env = {}) {
  const { stdout, stderr, exitCode } = await scene.honk(SELF_TEST, { env });
  expect(stderr).toBe('');
  return { ...readSelfTest(stdout), exitCode };
}

/** Nothing that this machine can do may be skipped. */
export function expectToHavePassed({ exitCode, statuses, facts }) {
  expect({ exitCode, ...statuses }, facts.report).toMatchObject({
    exitCode: 0,
    find: 'passed',
    ...(canDebug && { debugger: 'passed' }),
    inspector: 'passed',
    end: 'passed',
    leftover: 'passed',
    session: 'passed',
    helper: isLinux ? 'skipped' : 'passed',
    tidy: 'passed',
  });
  expect(facts.log).toEqual([]);
}
