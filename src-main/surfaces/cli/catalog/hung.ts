import { InvalidArgumentError, Option } from 'commander';
import { DAY_SECS } from '../../../contract/units.ts';
import { outputOptions, pidOption, repeatable, type CommandDefinition } from '../definition.ts';

/** Each poll asks every app, so they may not come much faster. */
const MIN_INTERVAL_SECS = 0.5;
/** The same as the monitor's. */
const DEFAULT_INTERVAL_SECS = 3;

function seconds(text: string): number {
  if (Number(text) >= MIN_INTERVAL_SECS && Number(text) <= DAY_SECS) return Number(text);
  throw new InvalidArgumentError(`Expected a number from ${MIN_INTERVAL_SECS} to ${DAY_SECS}.`);
}
seconds.typeHint = 'float';

export const hungCommand: CommandDefinition = {
  path: ['watchdog', 'hung'],
  summary: 'Report the apps that have stopped responding',
  options: [
    new Option('--list', 'list every app, not only the hung ones'),
    new Option('-m, --monitor', 'keep watching, and print each change'),
    new Option('--interval <seconds>', 'with --monitor: time between checks')
      .argParser(seconds)
      .default(DEFAULT_INTERVAL_SECS),
    pidOption('only this process'),
    new Option('--name <text>', 'only apps with this in their name or bundle id (repeatable)').argParser(
      repeatable(String),
    ),
    new Option('--sample', 'save a diagnosis of each hung app'),
    ...outputOptions('print one result envelope; with --monitor, stream events'),
  ],
  exitCodes: {
    0: 'nothing hung',
    1: 'something hung',
    2: 'a wrong flag or value, or no app can be checked on this desktop',
  },
  examples: ['honk watchdog hung --list', 'honk watchdog hung --monitor --name safari --json'],
  manual: 'hung-apps.md',
  runsLong: true,
  load: () => import('../commands/hung.ts'),
};
