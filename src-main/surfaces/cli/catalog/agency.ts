import { Argument, Option } from 'commander';
import { colorOption, repeatable, type CommandDefinition } from '../definition.ts';
import { define, force, task, TASK_NAME } from './agency-define.ts';
import { steeringCommands } from './agency-steering.ts';

const FINISHING = 'merging.md';

const message = (description: string): Option => new Option('-m, --message <text>', description);
const leftovers = (): Option =>
  new Option('--leftovers', 'end what it has left running, such as a dev server');
const newName = (): Argument[] => [
  new Argument('<name>', 'a short name for the task and its branch: letters, digits and hyphens'),
  new Argument('[flags...]', 'after --, the agent’s own flags, for every start'),
];
const newOptions = (agentDefault: string): Option[] => [
  new Option('--prompt <text>', 'what the agent is to do').conflicts('promptFile'),
  new Option('--prompt-file <file>', 'read the prompt from a file, or from standard input with -'),
  new Option(
    '--agent <agent>',
    `claude-code, codex, another from the settings, or fake: a plain shell, no agent (default: ${agentDefault})`,
  ),
  new Option('--title <title>', 'what it is for (default: its name)'),
  new Option(
    '--base-branch <branch>',
    'the branch to start from (default: main, or else the repository’s own)',
  ),
  new Option('--label <label>', 'a label (repeatable)').argParser(repeatable(String)),
];

export const agencyCommands: CommandDefinition[] = [
  define('run', {
    summary: 'Make a task, start it, and attach when on a terminal',
    arguments: newName(),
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
    summary: 'Make a task without starting it',
    arguments: newName(),
    options: newOptions('default_agent, or else fake'),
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
    summary: 'List the tasks, or tell all about one',
    aliases: ['ls', 'list'],
    arguments: [new Argument('[task]', TASK_NAME)],
    example: '',
    options: [new Option('--all', 'of every repository')],
    load: () => import('../commands/agency/status.ts'),
  }),
  ...steeringCommands,
  define('diff', {
    summary: 'Show all that the task changed: commits, edits and untracked files',
    arguments: [...task(), new Argument('[paths...]', 'only these files or folders')],
    options: [
      new Option('--stat', 'list the files, with their counts of lines'),
      new Option('--no-pager', 'print a long diff without the pager'),
      colorOption(),
    ],
    example: 'fix-login --stat',
    load: () => import('../commands/agency/diff.ts'),
  }),
  define('stop', {
    summary: 'Stop the task: its agent exits, and its files and branch stay',
    arguments: task(),
    options: [force('end its agent at once if it does not exit'), leftovers()],
    load: async () => ({ run: (await import('../commands/agency/tasks.ts')).stop }),
  }),
  define('exec', {
    summary: 'Run a command, or a shell, in the task’s worktree and with its environment',
    arguments: [...task(), new Argument('[command...]', 'after --; by default your shell')],
    example: 'fix-login -- npm test',
    exitCodes: {
      0: 'the command exited 0; any other code of its own is passed on too',
      127: 'the command was not found',
    },
    runsLong: true,
    load: () => import('../commands/agency/exec.ts'),
  }),
  define('commit', {
    summary: 'Commit all the task’s work, which also finishes a sync',
    arguments: task(),
    options: [message('the commit’s message (default: the title)')],
    manual: FINISHING,
    load: async () => ({ run: (await import('../commands/agency/finish.ts')).commit }),
  }),
  define('sync', {
    summary: 'Merge the base branch into the task, and keep its edits',
    arguments: task(),
    options: [
      new Option('--rebase', 'rebase the task onto its base instead'),
      new Option('--ask', 'hand a conflict to the agent'),
      new Option('--abort', 'undo a sync that has stopped at a conflict').conflicts(['rebase', 'ask']),
    ],
    exitCodes: { 1: 'it has stopped at a conflict, or was refused or failed' },
    manual: FINISHING,
    load: async () => ({ run: (await import('../commands/agency/finish.ts')).sync }),
  }),
  define('merge', {
    summary: 'Merge the task into its base branch, or name all that is in the way',
    arguments: task(),
    options: [
      new Option('--stop', 'first stop its agent'),
      leftovers(),
      new Option('--commit', 'first commit its uncommitted work'),
      new Option('--squash', 'as one commit'),
      message('for the squash, or else for --commit, or else for the merge commit'),
      new Option('--edit', 'edit that message first'),
    ],
    example: 'fix-login --stop --commit',
    runsLong: true,
    manual: FINISHING,
    load: () => import('../commands/agency/merge.ts'),
  }),
  define('push', {
    summary: 'Push the task’s branch, without ever overwriting another’s commits',
    arguments: task(),
    options: [new Option('--pr', 'also open a pull request, through gh')],
    manual: FINISHING,
    load: async () => ({ run: (await import('../commands/agency/finish.ts')).push }),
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
    summary: 'Remove the tasks whose work is all in their base branch, however it got there',
    options: [leftovers()],
    load: async () => ({ run: (await import('../commands/agency/remove.ts')).gc }),
  }),
  define('restore', {
    summary: 'Bring back a task that was removed in the last 30 days, or list those',
    arguments: [new Argument('[task]', TASK_NAME)],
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
    summary: 'Start the task service, Honk’s background process for tasks',
    repo: false,
    load: async () => ({ run: (await import('../commands/agency/daemon.ts')).start }),
  }),
  define('daemon stop', {
    summary: 'Stop every task, and then the task service',
    options: [force('end at once the agents that do not exit')],
    repo: false,
    load: async () => ({ run: (await import('../commands/agency/daemon.ts')).stop }),
  }),
  define('daemon status', {
    summary: 'Say whether the task service is running',
    repo: false,
    load: async () => ({ run: (await import('../commands/agency/daemon.ts')).status }),
  }),
];
