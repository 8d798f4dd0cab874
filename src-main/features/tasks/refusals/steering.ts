import type { Facts } from './facts.ts';

// The messages of the refusals to steer a task.

export const STEERING = {
  needsYou: ({ task }: Facts<'task'>) =>
    `${task} is asking you something, and Enter would answer that. See it with: honk agency attach ${task}`,
};

/** For those that name a flag or a command of the CLI. */
export const STEERING_IN_APP = {
  needsYou: () => 'its agent is asking you something. Answer that in its terminal first',
};
