import * as z from 'zod';

/** In the order in which they run. */
export const STEP_NAMES = [
  'find',
  'debugger',
  'inspector',
  'end',
  'leftover',
  'session',
  'helper',
  'notification',
  'tidy',
] as const;

export const stepSchema = z.object({
  name: z.enum(STEP_NAMES),
  status: z.enum(['passed', 'skipped', 'failed']).describe('skipped: this machine lacks what the step needs'),
  detail: z.string().describe('What was seen, or why it was skipped'),
  duration_ms: z.int().nonnegative(),
});
export type Step = z.infer<typeof stepSchema>;
export type StepName = Step['name'];

export const selfTestSchema = z.object({
  outcome: z.enum(['passed', 'failed', 'interrupted']),
  setting: z.array(z.string()).describe('The versions of Honk, its runtime and the system'),
  steps: z.array(stepSchema).describe('Those that came to an end, in order'),
  log: z.array(z.string()).describe('Failures that Honk carried on from'),
  report: z.string().describe('All of this as text, to paste into a bug report'),
});
/** Every string in it is masked for strangers. */
export type SelfTest = z.infer<typeof selfTestSchema>;

/** The first release's schema lists every name that `steps` may have, so a later step has a field of its own. */
const LATER_NAMES = ['leftover'] as const;

export const selfTestFactsSchema = selfTestSchema.extend({
  steps: z
    .array(stepSchema.extend({ name: stepSchema.shape.name.exclude(LATER_NAMES) }))
    .describe('Those that came to an end, in order'),
  more_steps: z
    .array(stepSchema.extend({ name: z.string() }))
    .describe('The same, of the steps that were added after the first release, such as leftover'),
});

export function factsOfSelfTest(test: SelfTest): SelfTest & { more_steps: Step[] } {
  const isLater = (step: Step): boolean => LATER_NAMES.some((name) => name === step.name);
  return {
    ...test,
    steps: test.steps.filter((step) => !isLater(step)),
    more_steps: test.steps.filter(isLater),
  };
}
