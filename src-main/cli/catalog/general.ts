import { Argument } from 'commander';
import { colorOption, jsonOption, type CommandDefinition } from '../definition.ts';

export const generalCommands: CommandDefinition[] = [
  {
    path: ['app'],
    summary: 'Open the dashboard, or say how to get the app',
    options: [jsonOption(), colorOption()],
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
    options: [jsonOption(), colorOption()],
    exitCodes: { 0: 'no check failed', 2: 'a wrong flag', 10: 'a check failed' },
    examples: ['honk doctor'],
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
    options: [jsonOption(), colorOption()],
    exitCodes: { 0: 'it worked', 2: 'a wrong flag' },
    examples: ['honk introspect --json'],
    manual: 'cli.md',
    load: () => import('../commands/introspect.ts'),
  },
];
