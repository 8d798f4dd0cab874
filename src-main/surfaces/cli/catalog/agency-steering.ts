import { Option } from 'commander';
import type { CommandDefinition } from '../definition.ts';
import { define, force, task } from './agency-define.ts';

/** The commands that talk to a task's agent, or watch it. */
export const steeringCommands: CommandDefinition[] = [
  define('start', {
    summary: 'Start the task’s agent in its worktree, or resume its conversation',
    arguments: task(),
    options: [
      new Option('--fresh', 'begin a new conversation, with the prompt'),
      new Option('--again', 'also if it is merged or reviewed'),
    ],
    load: async () => ({ run: (await import('../commands/agency/tasks.ts')).start }),
  }),
  define('attach', {
    summary: 'Attach this terminal to a task; Ctrl-Q detaches (see pty.detach_keys and AGENCY_DETACH_KEYS)',
    arguments: task(),
    options: [force('take over from another client')],
    json: false,
    runsLong: true,
    load: () => import('../commands/agency/attach.ts'),
  }),
  define('logs', {
    summary: 'Print the task’s screen and its history, also after it has ended',
    arguments: task(),
    load: () => import('../commands/agency/logs.ts'),
  }),
];
