import { InvalidArgumentError, Option } from 'commander';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../contract/units.ts';
import { outputOptions, pidOption, type CommandDefinition } from '../definition.ts';
import { commonExits } from './pty-options.ts';

const UNITS_MS: Record<string, number> = { s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };
/** The samples go back 30 days, but the audit trail is kept for good. */
const MAX_DAYS = 3650;

function duration(text: string): string {
  const length = durationMs(text);
  if (length >= SECOND_MS && length <= MAX_DAYS * DAY_MS) return text;
  throw new InvalidArgumentError(
    `Expected a length of time such as 90s, 30m, 12h or 7d, from 1s to ${MAX_DAYS}d.`,
  );
}

/** NaN when it is no duration. */
export function durationMs(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  return Math.round(Number(amount) * (UNITS_MS[unit] ?? NaN));
}

const snoozing = (): Promise<typeof import('../commands/snooze.ts')> => import('../commands/snooze.ts');
const snoozeExits = {
  0: 'it is now as asked, or was already',
  2: commonExits[2],
  30: 'the monitor could not be reached, or the state folder written',
};

export const monitorCommands: CommandDefinition[] = [
  {
    path: ['watchdog', 'history'],
    summary: 'Show what happened: the most terminals in use, alerts, hangs, and who did what',
    options: [
      new Option('--since <time>', 'how far back, such as 30m, 12h or 7d').argParser(duration).default('12h'),
      ...outputOptions(),
    ],
    exitCodes: { 0: 'it worked, whatever it found', 2: commonExits[2], 30: 'the history could not be read' },
    examples: ['honk watchdog history', 'honk watchdog history --since 7d --json'],
    manual: 'watching.md',
    load: () => import('../commands/history.ts'),
  },
  {
    path: ['watchdog', 'pause'],
    summary: 'For an hour, send no alerts and do nothing automatically; scans go on',
    options: outputOptions(),
    exitCodes: snoozeExits,
    examples: ['honk watchdog pause'],
    manual: 'watching.md',
    load: async () => ({ run: (await snoozing()).pause }),
  },
  {
    path: ['watchdog', 'resume'],
    summary: 'End a pause',
    options: outputOptions(),
    exitCodes: snoozeExits,
    examples: ['honk watchdog resume'],
    manual: 'watching.md',
    load: async () => ({ run: (await snoozing()).resume }),
  },
  {
    path: ['watchdog', 'snooze'],
    summary: 'For an hour, send no alerts about one leak and do nothing to it automatically',
    options: [
      pidOption('the process that leaks').makeOptionMandatory(),
      new Option('--undo', 'end its snooze now'),
      ...outputOptions(),
    ],
    exitCodes: { ...snoozeExits, 30: `that process is not a suspected leak, ${snoozeExits[30]}` },
    examples: ['honk watchdog snooze --pid 4242'],
    manual: 'watching.md',
    load: async () => ({ run: (await snoozing()).snooze }),
  },
];
