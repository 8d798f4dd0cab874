import { statusName } from '../../../contract/tasks/tasks.ts';
import type { Facts } from './facts.ts';

// The messages of the refusals to steer a task.

export const STEERING = {
  noShell: () => 'no shell is open in this task',
  nobodyToSendTo: ({ task, status }: Facts<'task' | 'status'>) =>
    `${task} is not running (status: ${statusName(status)}). Start it with: honk agency start ${task}`,
  textNotShown: ({ task }: Facts<'task'>) =>
    `the text was typed, but ${task} does not show it, so Enter was not pressed. See why with: honk agency attach ${task}`,
  needsYou: ({ task }: Facts<'task'>) =>
    `${task} is asking you something, and Enter would answer that. See it with: honk agency attach ${task}`,
};

/** For those that name a flag or a command of the CLI. */
export const STEERING_IN_APP = {
  nobodyToSendTo: () => 'this task is not running. Start it first',
  textNotShown: () =>
    'the text was typed, but the agent does not show it, so Enter was not pressed. Look at its terminal',
  needsYou: () => 'its agent is asking you something. Answer that in its terminal first',
};
