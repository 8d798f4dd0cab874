import { statusName } from '../../../contract/tasks/tasks.ts';
import type { Facts } from './facts.ts';

// The messages of the refusals to steer a task.

type Task = Facts<'task'>;

const see = (task: string): string => `See it with: honk agency attach ${task}`;

export const STEERING = {
  noShell: () => 'no shell is open in this task',
  neverStarted: ({ task }: Task) =>
    `${task} has never been started. Start it with: honk agency start ${task}`,
  nobodyToSendTo: ({ task, status }: Facts<'task' | 'status'>) => {
    const again = status === 'merged' || status === 'reviewed' ? '--again ' : '';
    return `${task} is not running (status: ${statusName(status)}), so nothing was sent. Start it with: honk agency start ${again}${task}`;
  },
  needsYou: ({ task }: Task) => `${task} is asking you something, and Enter would answer that. ${see(task)}`,
  showsDialog: ({ task }: Task) =>
    `${task} shows a dialog, and Enter would answer that, so nothing was sent. ${see(task)}`,
  lineTooLong: ({ count }: Facts<'count'>) =>
    `this agent takes no pastes, and its terminal would cut a line of more than ${count} bytes. Put the text in a file, and name that`,
  textNotShown: ({ task }: Task) =>
    `the text was typed, but ${task} has not shown it, so Enter was not pressed. It may still turn up in its input. ${see(task)}`,
  askedBeforeEnter: ({ task }: Task) =>
    `the text was typed, but ${task} then asked you something, so Enter was not pressed. The text may be left in its input. ${see(task)}`,
  endedBeforeEnter: ({ task }: Task) =>
    `${task} ended before the text was submitted. See its last screen with: honk agency logs ${task}`,
  timedOutBeforeSending: ({ task }: Task) =>
    `the time ran out while ${task} was still starting or at an earlier turn, so nothing was sent`,
  timedOutInTurn: ({ task }: Task) =>
    `the prompt was sent, and the time ran out before its turn ended. Wait on with: honk agency wait ${task}`,
};

/** For those that name a flag or a command of the CLI. */
export const STEERING_IN_APP = {
  nobodyToSendTo: () => 'this task is not running, so nothing was sent. Start it first',
  needsYou: () => 'its agent is asking you something. Answer that in its terminal first',
  showsDialog: () => 'its agent shows a dialog, so nothing was sent. Answer that in its terminal first',
  textNotShown: () =>
    'the text was typed, but the agent has not shown it, so Enter was not pressed. Look at its terminal',
  askedBeforeEnter: () =>
    'the text was typed, but the agent then asked you something, so Enter was not pressed. Look at its terminal',
  endedBeforeEnter: () => 'the agent ended before the text was submitted',
  timedOutInTurn: () => 'the prompt was sent, and the time ran out before its turn ended',
};
