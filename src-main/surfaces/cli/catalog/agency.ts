import { Argument, Option } from 'commander';
import { colorOption, repeatable, type CommandDefinition } from '../definition.ts';
import { define, force, task } from './agency-define.ts';
import { steeringCommands } from './agency-steering.ts';

const leftovers = (): Option =>
  new Option('--leftovers', 'end what it has left running, such as a dev server');
const slug = (): Argument[] => [
  new Argument('<slug>', 'letters, digits and hyphens'),
  new Argument('[flags...]', 'after --, the agent’s own flags, for every start'),
];
const newOptions = (agentDefault: string): Option[] => [
  new Option('--prompt <text>', 'what the agent is to do').conflicts('promptFile'),
  new Option('--prompt-file <file>', 'read the prompt from a file, or from standard input with -'),
  new Option(
    '--agent <agent>',
    `a preset such as claude-code or codex, or your own (default: ${agentDefault})`,
  ),
  new Option('--title <title>', 'what it is for (default: the slug)'),
  new Option(
    '--base-branch <branch>',
    'the branch to start from (default: main, or else the repository’s own)',
  ),
  new Option('--label <label>', 'a label (repeatable)').argParser(repeatable(String)),
];

export const agencyCommands: CommandDefinition[] = [
  define('run', {
    summary: 'Make a task, start it, and attach when on a terminal',
    arguments: slug(),
    options: newOptions('default_agent, or else the first that is installed'),
    example: 'fix-login --prompt "The login form loses the password on Enter. Fix it."',
    runsLong: true,
    load: async () => ({ run: (await import('../commands/agency/create.ts')).run }),
  }),
  define('init', {
    summary: 'Set up .agency in this repository',
    load: async () => ({ run: (await import('../commands/agency/create.ts')).init }),
  }),
  define('new', {
    summary: 'Make a task',
    arguments: slug(),
    options: newOptions('default_agent, or else fake, a shell'),
    example: 'fix-login --prompt-file issue.md --agent claude-code',
    load: async () => ({ run: (await import('../commands/agency/create.ts')).create }),
  }),
  define('edit', {
    summary: 'Open the task, with its prompt, in $EDITOR',
    arguments: task(),
    json: false,
    load: () => import('../commands/agency/edit.ts'),
  }),
  define('status', {
    summary: 'List the tasks',
    options: [new Option('--all', 'of every repository')],
    load: () => import('../commands/agency/status.ts'),
  }),
  ...steeringCommands,
  define('diff', {
    summary: 'Show all that the task changed: commits, edits and untracked files',
    arguments: task(),
    options: [new Option('--stat', 'list the files, with their counts of lines'), colorOption()],
    example: 'fix-login --stat',
    load: () => import('../commands/agency/diff.ts'),
  }),
  define('stop', {
    summary: 'Hang up the task’s agent, and keep its worktree',
    arguments: task(),
    options: [force('send SIGKILL if it ignores the hangup'), leftovers()],
    load: async () => ({ run: (await import('../commands/agency/tasks.ts')).stop }),
  }),
  define('merge', {
    summary: 'Merge the task into its base branch, or refuse with nothing changed',
    arguments: task(),
    options: [new Option('--squash', 'as one commit'), leftovers()],
    load: () => import('../commands/agency/merge.ts'),
  }),
  define('rm', {
    summary: 'Remove a task with its worktree and branch, unless it has unmerged work; restore undoes it',
    arguments: task(),
    options: [
      force('remove it even if it is running, dirty or unmerged, and keep only its prompt and commits'),
      leftovers(),
    ],
    load: async () => ({ run: (await import('../commands/agency/remove.ts')).remove }),
  }),
  define('gc', {
    summary: 'Remove the merged tasks, except those that still hold work',
    options: [leftovers()],
    load: async () => ({ run: (await import('../commands/agency/remove.ts')).gc }),
  }),
  define('restore', {
    summary: 'Bring back a task that was removed in the last 30 days, or list those',
    arguments: [new Argument('[task]', 'its id, its slug, or both as 1-fix-login')],
    load: () => import('../commands/agency/restore.ts'),
  }),
  define('path', {
    summary: 'Print the path of the task’s worktree',
    arguments: task(),
    load: async () => ({ run: (await import('../commands/agency/tasks.ts')).path }),
  }),
  {
    ...define('hook', {
      summary: 'For an agent’s own hooks: say that its task needs a person, is done, or is working',
      arguments: [new Argument('<event>', 'needs_you, done or working')],
      json: false,
      repo: false,
      example: 'needs_you',
      load: () => import('../commands/agency/hook.ts'),
    }),
    exitCodes: { 0: 'always, so that it never fails the agent' },
  },
  define('daemon start', {
    summary: 'Start the session host',
    repo: false,
    load: async () => ({ run: (await import('../commands/agency/daemon.ts')).start }),
  }),
  define('daemon stop', {
    summary: 'Stop every task, and then the session host',
    options: [force('send SIGKILL to agents that ignore the hangup')],
    repo: false,
    load: async () => ({ run: (await import('../commands/agency/daemon.ts')).stop }),
  }),
  define('daemon status', {
    summary: 'Say whether the session host is running',
    repo: false,
    load: async () => ({ run: (await import('../commands/agency/daemon.ts')).status }),
  }),
];
