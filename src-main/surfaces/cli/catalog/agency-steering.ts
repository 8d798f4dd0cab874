import { Argument, InvalidArgumentError, Option } from 'commander';
import { GOALS, MAX_WAIT_SECS, type Goal } from '../../../contract/tasks/goals.ts';
import { repeatable, wholeNumber, type CommandDefinition } from '../definition.ts';
import { define, force, task, TASK_NAME } from './agency-define.ts';

const timeout = (): Option =>
  new Option('--timeout <secs>', 'stop waiting after this long, with exit code 124').argParser(
    wholeNumber(0, MAX_WAIT_SECS),
  );
const TIMED_OUT = { 124: 'the time ran out' };

function goal(text: string): Goal {
  const known = GOALS.find((each) => each === text);
  if (!known) throw new InvalidArgumentError(`Expected one of ${GOALS.join(', ')}.`);
  return known;
}

/** The commands that talk to a task's agent, or watch it. */
export const steeringCommands: CommandDefinition[] = [
  define('start', {
    summary: 'Start the task’s agent in its worktree, or resume its conversation',
    arguments: task(),
    options: [
      new Option('--fresh', 'begin a new conversation, with the prompt'),
      new Option('--again', 'even if it is merged or reviewed'),
    ],
    load: async () => ({ run: (await import('../commands/agency/tasks.ts')).start }),
  }),
  define('attach', {
    summary: 'Attach this terminal to a task; Ctrl-Q detaches (see pty.detach_keys and AGENCY_DETACH_KEYS)',
    arguments: task(),
    options: [
      force('take over from another window'),
      new Option('--watch', 'only look, beside whoever types').conflicts('force'),
    ],
    json: false,
    runsLong: true,
    load: () => import('../commands/agency/attach.ts'),
  }),
  define('logs', {
    summary: 'Print the task’s screen and its history, also after it has ended',
    arguments: task(),
    options: [new Option('--follow', 'go on printing new lines until its agent ends')],
    runsLong: true,
    load: () => import('../commands/agency/logs.ts'),
  }),
  define('send', {
    summary: 'Give the task’s agent its next prompt',
    arguments: [...task(), new Argument('[text]', 'the prompt; put -- before one that begins with -')],
    options: [
      new Option('--file <file>', 'read the prompt from a file, or from standard input with -'),
      new Option('--wait', 'give it a turn of its own, and wait until that ends or needs you'),
      timeout(),
      force('press Enter even if that answers a question'),
    ],
    example: 'fix-login "Add a test for it." --wait',
    exitCodes: TIMED_OUT,
    manual: 'tasks.md',
    runsLong: true,
    load: () => import('../commands/agency/send.ts'),
  }),
  define('wait', {
    summary: 'Wait until each task has finished its turn, needs you, or has ended',
    arguments: [new Argument('<task...>', TASK_NAME)],
    options: [
      new Option('--until <state>', 'only done, needs_you or exit (repeatable)').argParser(repeatable(goal)),
      new Option('--any', 'one task is enough'),
      timeout(),
    ],
    example: 'fix-login add-search --until done --timeout 600',
    exitCodes: { 1: 'an agent has gone without reaching it, or the wait was refused', ...TIMED_OUT },
    manual: 'tasks.md',
    runsLong: true,
    load: () => import('../commands/agency/wait.ts'),
  }),
  define('recover', {
    summary: 'Resume every task that was running when the machine or the task service went down',
    options: [new Option('--repo <folder>', 'only in this repository (default: in all)')],
    repo: false,
    manual: 'tasks.md',
    load: () => import('../commands/agency/recover.ts'),
  }),
];
