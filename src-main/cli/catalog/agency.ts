import { Argument, Option } from 'commander';
import { jsonOption, repeatable, type CommandDefinition } from '../definition.ts';

const task = (): Argument[] => [new Argument('<task>', 'its id or slug')];
const force = (description: string): Option => new Option('--force', description);
const tasks = (): Promise<typeof import('../commands/agency/tasks.ts')> =>
  import('../commands/agency/tasks.ts');
const host = (): Promise<typeof import('../commands/agency/daemon.ts')> =>
  import('../commands/agency/daemon.ts');

type Details = Pick<CommandDefinition, 'summary' | 'arguments' | 'load'> & {
  options?: Option[];
  example?: string;
  json?: false;
};

function define(words: string, { options = [], example = '', json, ...details }: Details): CommandDefinition {
  return {
    ...details,
    path: ['agency', ...words.split(' ')],
    options: json === false ? options : [...options, jsonOption()],
    exitCodes: { 0: 'it worked', 1: 'it was refused or failed', 2: 'a wrong flag or value' },
    examples: [`honk agency ${words} ${example}`.trim()],
    manual: 'sessions.md',
  };
}

export const agencyCommands: CommandDefinition[] = [
  define('init', {
    summary: 'Set up .agency in this repository',
    load: async () => ({ run: (await tasks()).init }),
  }),
  define('new', {
    summary: 'Make a task',
    arguments: [new Argument('<slug>', 'letters, digits and hyphens')],
    options: [
      new Option('--title <title>', 'what it is for (default: the slug)'),
      new Option('--base-branch <branch>', 'the branch to start from').default('main'),
      new Option('--label <label>', 'a label (repeatable)').argParser(repeatable(String)),
      new Option(
        '--agent <agent>',
        'claude-code, codex, gemini, copilot, opencode, fake (sh), or your own',
      ).default('fake'),
    ],
    example: 'fix-login --title "Fix the login" --agent claude-code',
    load: async () => ({ run: (await tasks()).create }),
  }),
  define('start', {
    summary: 'Make the task’s worktree, and start its agent there',
    arguments: task(),
    example: 'fix-login',
    load: async () => ({ run: (await tasks()).start }),
  }),
  define('status', { summary: 'List the tasks', load: async () => ({ run: (await tasks()).status }) }),
  define('attach', {
    summary: 'Attach this terminal to a task; Ctrl-Q detaches (see pty.detach_keys and AGENCY_DETACH_KEYS)',
    arguments: task(),
    options: [force('take over from another client')],
    json: false,
    example: 'fix-login',
    load: () => import('../commands/agency/attach.ts'),
  }),
  define('stop', {
    summary: 'Hang up the task’s agent, and keep its worktree',
    arguments: task(),
    options: [force('send SIGKILL if it ignores the hangup')],
    example: 'fix-login',
    load: async () => ({ run: (await tasks()).stop }),
  }),
  define('rm', {
    summary: 'Remove a task with its worktree and branch, unless that loses work',
    arguments: task(),
    options: [force('remove it even if it is running, dirty or unmerged')],
    example: 'fix-login',
    load: async () => ({ run: (await tasks()).remove }),
  }),
  define('path', {
    summary: 'Print the path of the task’s worktree',
    arguments: task(),
    example: 'fix-login',
    load: async () => ({ run: (await tasks()).path }),
  }),
  define('daemon start', {
    summary: 'Start the session host',
    load: async () => ({ run: (await host()).start }),
  }),
  define('daemon stop', {
    summary: 'Stop the session host, and hang up its agents',
    load: async () => ({ run: (await host()).stop }),
  }),
  define('daemon status', {
    summary: 'Say whether the session host is running',
    load: async () => ({ run: (await host()).status }),
  }),
];
