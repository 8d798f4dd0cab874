import { Option } from 'commander';
import { outputOptions, wholeNumber, type CommandDefinition } from '../definition.ts';
import { commonExits } from './pty-options.ts';

export const reportCommand: CommandDefinition = {
  path: ['watchdog', 'pty', 'report'],
  summary: 'Print a bug report for the makers of a leaking program, as Markdown',
  options: [
    new Option('--pid <pid>', 'the process to report').argParser(wholeNumber(1)).makeOptionMandatory(),
    ...outputOptions(),
  ],
  exitCodes: {
    ...commonExits,
    0: 'the report was printed',
    30: 'that process has gone, cannot be read, or has no PTY',
  },
  examples: ['honk watchdog pty report --pid 4242', 'honk watchdog pty report --pid 4242 | pbcopy'],
  manual: 'bug-reports.md',
  load: () => import('../commands/report.ts'),
};
