import { Argument, Option } from 'commander';
import { outputOptions, type CommandDefinition } from '../definition.ts';

export const generalCommands: CommandDefinition[] = [
  {
    path: ['status'],
    summary: 'Say in a few lines how the terminals, leftovers, apps and tasks are doing',
    options: outputOptions(),
    exitCodes: {
      0: 'it worked, whatever it found',
      2: 'a wrong flag',
      10: 'a prerequisite is missing',
      50: 'the scan failed',
    },
    examples: ['honk status'],
    manual: 'cli.md',
    load: () => import('../commands/status.ts'),
  },
  {
    path: ['app'],
    summary: 'Open the dashboard, or say how to get the app',
    options: outputOptions(),
    exitCodes: {
      0: 'it is open',
      2: 'a wrong flag',
      10: 'there is no app, or no display',
      30: 'it did not start',
    },
    examples: ['honk app'],
    manual: 'install.md',
    load: () => import('../commands/app.ts'),
  },
  {
    path: ['mcp'],
    summary:
      'Serve MCP on stdio, so that an agent can ask about the pool or a port, and have a leak released',
    options: [],
    exitCodes: { 0: 'its client went away', 2: 'a wrong flag', 10: 'a prerequisite is missing' },
    examples: ['claude mcp add --scope user honk -- honk mcp'],
    manual: 'mcp.md',
    load: () => import('../commands/mcp.ts'),
  },
  {
    path: ['completion'],
    summary: 'Print the script that completes Honk’s commands in a shell',
    arguments: [new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish'])],
    options: [],
    exitCodes: { 0: 'it worked', 2: 'there is no such shell' },
    examples: ['eval "$(honk completion zsh)"'],
    manual: 'install.md',
    load: () => import('../commands/completion.ts'),
  },
  {
    path: ['doctor'],
    summary: 'Check that Honk can work here, and how much room the pool has',
    options: [
      new Option('--self-test', 'try Honk out on a leaker of its own, and print a report for a bug'),
      ...outputOptions(),
    ],
    exitCodes: {
      0: 'no check failed',
      2: 'a wrong flag',
      10: 'a check, or a step of the self-test, failed',
      130: 'Ctrl-C interrupted the self-test (129 for SIGHUP, 143 for SIGTERM)',
    },
    examples: ['honk doctor', 'honk doctor --self-test'],
    manual: 'cli.md',
    load: () => import('../commands/doctor.ts'),
  },
  {
    path: ['help-json'],
    summary: 'Describe the commands as JSON',
    arguments: [new Argument('[area]', 'only the commands under this word, such as watchdog')],
    options: [],
    exitCodes: { 0: 'it worked', 2: 'there is no such area' },
    examples: ['honk help-json watchdog'],
    manual: 'cli.md',
    load: () => import('../commands/help-json.ts'),
  },
  {
    path: ['introspect'],
    summary: 'List every command; with --json, as the facts of an envelope',
    options: outputOptions(),
    exitCodes: { 0: 'it worked', 2: 'a wrong flag' },
    examples: ['honk introspect --json'],
    manual: 'cli.md',
    load: () => import('../commands/introspect.ts'),
  },
];
