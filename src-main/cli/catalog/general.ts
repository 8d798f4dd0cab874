import { Argument } from 'commander';
import { colorOption, jsonOption, type CommandDefinition } from '../definition.ts';

export const generalCommands: CommandDefinition[] = [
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
