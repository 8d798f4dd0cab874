import { plural } from '../text/quantities.ts';
import type { SelfTest, Step, StepName } from './self-test.ts';

export const STEP_TITLES: Record<StepName, string> = {
  find: 'Find a leak',
  debugger: 'Free terminals with a debugger',
  inspector: 'Free terminals with Node’s inspector',
  end: 'End a leaking program',
  leftover: 'End a leftover',
  session: 'Run a task',
  helper: 'Ask the macOS helper',
  notification: 'Send a notification',
  tidy: 'Tidy up',
};

export const STATUS_MARKS: Record<Step['status'], string> = { passed: '✓', skipped: '-', failed: '✗' };

/** It follows the step's title. */
export function describeStep({ status, detail }: Step): string {
  return status === 'passed' ? detail : `${status}: ${detail}`;
}

export function summariseSelfTest({ outcome, steps }: Pick<SelfTest, 'outcome' | 'steps'>): string {
  const count = (wanted: Step['status']): number => steps.filter(({ status }) => status === wanted).length;
  const tally = `${plural(count('passed'), 'step')} passed, ${count('skipped')} skipped, ${count('failed')} failed`;
  // Tidying up alone would otherwise pass for a test, just when the pool is full and someone needs to know.
  const hadLeaker = steps.some(({ name, status }) => name === 'find' && status !== 'skipped');
  const passed = hadLeaker ? 'passed' : 'could not try a leak';
  const verdict = { passed, failed: 'failed', interrupted: 'was interrupted' }[outcome];
  return `The self-test ${verdict}: ${tally}`;
}

export function writeReport(test: Omit<SelfTest, 'report'>): string {
  const steps = test.steps.map(
    (step) => `  ${STATUS_MARKS[step.status]} ${STEP_TITLES[step.name]}: ${describeStep(step)}`,
  );
  const log = test.log.length > 0 ? ['', 'Logged meanwhile:', ...test.log.map((line) => `  ${line}`)] : [];
  return [...test.setting, '', ...steps, ...log, '', `${summariseSelfTest(test)}.`].join('\n');
}
