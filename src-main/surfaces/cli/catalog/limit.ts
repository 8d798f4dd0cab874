import { Option } from 'commander';
import { outputOptions, type CommandDefinition } from '../definition.ts';
import { commonExits } from './pty-options.ts';

export const limitCommand: CommandDefinition = {
  path: ['watchdog', 'pty', 'limit'],
  summary: 'Show the limit on PTYs, or raise it through the system’s password prompt',
  options: [
    new Option('--raise', 'raise it until the next reboot: to 999 on macOS, to twice its value on Linux'),
    new Option('--persist', 'keep it after a reboot'),
    new Option('--unpersist', 'undo --persist').conflicts(['raise', 'persist']),
    new Option('--plan', 'show the command that would run, and change nothing'),
    new Option('-y, --yes', 'go straight to the password prompt'),
    ...outputOptions(),
  ],
  exitCodes: {
    ...commonExits,
    0: 'it is now as asked, or was already, or you cancelled',
    10: 'no password prompt can be shown, or another prerequisite is missing',
    30: 'it cannot be raised, or the command failed',
    50: 'the scan failed, or the audit trail cannot be written',
  },
  examples: ['honk watchdog pty limit', 'honk watchdog pty limit --raise --plan'],
  manual: 'limit.md',
  load: () => import('../commands/limit.ts'),
};
