import { Option } from 'commander';
import { colorOption, jsonOption, repeatable, wholeNumber, type CommandDefinition } from '../definition.ts';

const commonExits = { 2: 'a wrong flag or value', 10: 'a prerequisite is missing', 50: 'the scan failed' };

function thresholdOption(): Option {
  return new Option(
    '--threshold <count>',
    'PTYs an agent may leak before it is a suspect (default: 4)',
  ).argParser(wholeNumber(1, 100_000));
}

export const ptyCommands: CommandDefinition[] = [
  {
    path: ['watchdog', 'pty', 'show'],
    summary: 'Show who holds the pseudo-terminals, and who is leaking them',
    options: [thresholdOption(), jsonOption(), colorOption()],
    exitCodes: { 0: 'the scan worked, whatever it found', ...commonExits },
    examples: ['honk watchdog pty show', 'honk watchdog pty show --json'],
    manual: 'leaks.md',
    load: () => import('../commands/show.ts'),
  },
  {
    path: ['watchdog', 'pty', 'clean'],
    summary: 'End the leakers that nobody is using, or the processes that you name',
    options: [
      new Option('--plan', 'show what would be ended, and change nothing'),
      new Option('--pid <pid>', 'end this process, even if it is in use (repeatable)').argParser(
        repeatable(wholeNumber(1)),
      ),
      new Option('--force', 'with --pid: send SIGKILL, so it cannot save anything'),
      new Option('-y, --yes', 'do not ask first'),
      thresholdOption(),
      jsonOption(),
      colorOption(),
    ],
    exitCodes: {
      ...commonExits,
      0: 'everything planned is gone, or there was nothing to do',
      10: 'a prerequisite is missing, or the settings file is broken',
      30: 'a planned or named process was refused or survived',
    },
    examples: ['honk watchdog pty clean --plan', 'honk watchdog pty clean --pid 4242 --force'],
    manual: 'leaks.md',
    load: () => import('../commands/clean.ts'),
  },
];
