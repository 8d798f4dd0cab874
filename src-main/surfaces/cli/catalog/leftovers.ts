import { Option } from 'commander';
import { MAX_PORT } from '../../../contract/units.ts';
import { outputOptions, pidOption, repeatable, wholeNumber, type CommandDefinition } from '../definition.ts';
import { commonExits } from './pty-options.ts';

function portOption(description: string): Option {
  return new Option('--port <port>', `${description} (repeatable)`).argParser(
    repeatable(wholeNumber(1, MAX_PORT)),
  );
}

export const leftoverCommands: CommandDefinition[] = [
  {
    path: ['watchdog', 'leftovers', 'show'],
    summary: 'List what agents have left running, and what running agents hold',
    options: [
      portOption('say who listens on this port'),
      pidOption('say whose this process is'),
      new Option('--all', 'list every row, however many there are'),
      ...outputOptions(),
    ],
    exitCodes: { ...commonExits, 0: 'it worked, whatever it found' },
    examples: ['honk watchdog leftovers show', 'honk watchdog leftovers show --port 3000'],
    manual: 'port-taken.md',
    load: () => import('../commands/leftovers/show.ts'),
  },
  {
    path: ['watchdog', 'leftovers', 'clean'],
    summary: 'End the leftovers that are safe to end, or those that you name',
    options: [
      new Option('--plan', 'show what would be ended, and change nothing'),
      portOption('end the leftover that listens on this port'),
      pidOption('end the leftover that this process is part of'),
      new Option('--all', 'end every leftover that is not kept').conflicts(['pid', 'port']),
      new Option('--force', 'with --pid or --port: end it at once (SIGKILL), so it cannot save anything'),
      new Option('-y, --yes', 'do not ask first'),
      ...outputOptions(),
    ],
    exitCodes: {
      ...commonExits,
      0: 'everything planned is gone, or there was nothing to do',
      10: 'a prerequisite is missing, or the settings file is broken',
      30: 'what you named is no leftover, or something planned was refused or survived',
    },
    examples: ['honk watchdog leftovers clean --port 3000', 'honk watchdog leftovers clean --all --plan'],
    manual: 'port-taken.md',
    load: () => import('../commands/leftovers/clean.ts'),
  },
  {
    path: ['watchdog', 'leftovers', 'keep'],
    summary: 'Keep a leftover, so that it raises no alert and is ended only when you choose it',
    options: [
      portOption('the leftover that listens on this port'),
      pidOption('the leftover that this process is part of'),
      new Option('--undo', 'no longer keep it'),
      ...outputOptions(),
    ],
    exitCodes: {
      ...commonExits,
      0: 'it is now as asked, or was already',
      30: 'what you named is no leftover, or a setting keeps it',
    },
    examples: ['honk watchdog leftovers keep --port 5432', 'honk watchdog leftovers keep --pid 4242 --undo'],
    manual: 'port-taken.md',
    load: () => import('../commands/leftovers/keep.ts'),
  },
];
