import { Option } from 'commander';
import { DAY_SECS } from '../../../contract/units.ts';
import { colorOption, outputOptions, wholeNumber, type CommandDefinition } from '../definition.ts';
import { commonExits, MAX_THRESHOLD, thresholdOption } from './pty-options.ts';
import { remedyCommands } from './remedies.ts';

/** More often than the daemon, since someone is reading along. */
const DEFAULT_WATCH_INTERVAL_SECS = 5;
/** Cleaning begins while most of a Mac's pool of 511 is still free. */
const DEFAULT_MAX_PTYS = 200;
/** The 30 days for which history is kept. */
const MAX_HISTORY_MINUTES = 43_200;
/** The last hour, for which every sample is kept. */
const DEFAULT_HISTORY_MINUTES = 60;

const DAEMON_ACTIONS = ['start', 'stop', 'status', 'install', 'uninstall', 'foreground'];

function daemonAction(name: string, description: string): Option {
  return new Option(`--${name}`, description).conflicts(DAEMON_ACTIONS.filter((other) => other !== name));
}

export const ptyCommands: CommandDefinition[] = [
  {
    path: ['watchdog', 'pty', 'show'],
    summary: 'Show who holds this computer’s terminals, and who is leaking them',
    options: [thresholdOption(), ...outputOptions()],
    exitCodes: { 0: 'the scan worked, whatever it found', ...commonExits },
    examples: ['honk watchdog pty show', 'honk watchdog pty show --json'],
    manual: 'no-terminal.md',
    load: () => import('../commands/show.ts'),
  },
  ...remedyCommands,
  {
    path: ['watchdog', 'pty', 'watch'],
    summary: 'Keep scanning, and end what is safe to end when too many terminals are taken',
    options: [
      new Option('--interval <seconds>', 'time between scans')
        .argParser(wholeNumber(1, DAY_SECS))
        .default(DEFAULT_WATCH_INTERVAL_SECS),
      new Option('--max-ptys <count>', 'end what is safe to end while more terminals than this are taken')
        .argParser(wholeNumber(0))
        .default(DEFAULT_MAX_PTYS),
      new Option('--events-jsonl <file>', 'also append the events to this file'),
      thresholdOption(),
      ...outputOptions('stream one JSON event a line'),
    ],
    exitCodes: { 0: 'stopped by SIGINT or SIGTERM', ...commonExits, 50: 'the first scan failed' },
    examples: ['honk watchdog pty watch --interval 10 --max-ptys 300'],
    manual: 'watching.md',
    runsLong: true,
    load: () => import('../commands/watch.ts'),
  },
  {
    path: ['watchdog', 'pty', 'daemon'],
    summary: 'Run the monitor in the background, without the app',
    options: [
      daemonAction('start', 'start it, as the service if that is installed'),
      daemonAction('stop', 'stop it; this never quits the app'),
      daemonAction('status', 'say whether the daemon or the app is watching'),
      daemonAction('install', 'start it now and at every login, through launchd or systemd'),
      daemonAction('uninstall', 'stop that service and remove it'),
      daemonAction(
        'foreground',
        'run it in this process and print its log, until SIGINT or SIGTERM',
      ).conflicts('json'),
      new Option('--plan', 'with --install or --uninstall: say what would be done, and change nothing'),
      new Option(
        '--scan-interval <seconds>',
        'for a daemon that this starts: time between scans (default: 30)',
      ).argParser(wholeNumber(1, DAY_SECS)),
      new Option(
        '--auto-kill-threshold <count>',
        'for a daemon that this starts: end an abandoned agent with more leaked and idle terminals than this (default: 0, never)',
      ).argParser(wholeNumber(0, MAX_THRESHOLD)),
      ...outputOptions(),
    ],
    exitCodes: {
      0: 'it is now as asked, or was already',
      ...commonExits,
      30: 'it could not be started, stopped, reached, installed or uninstalled',
    },
    examples: [
      'honk watchdog pty daemon --install',
      'honk watchdog pty daemon --start',
      'honk watchdog pty daemon --status --json',
    ],
    manual: 'watching.md',
    load: () => import('../commands/daemon/daemon.ts'),
  },
  {
    path: ['watchdog', 'pty', 'observer'],
    summary: 'Show the monitor’s data as a dashboard in the terminal',
    options: [
      new Option('--live', 'refresh by itself').default(true),
      new Option('--no-live', 'refresh only on r'),
      new Option('--history <minutes>', 'how far back the chart goes')
        .argParser(wholeNumber(1, MAX_HISTORY_MINUTES))
        .default(DEFAULT_HISTORY_MINUTES),
      colorOption(),
    ],
    exitCodes: {
      0: 'you quit',
      2: commonExits[2],
      10: 'there is no terminal',
      30: 'the cache may not be read',
    },
    examples: ['honk watchdog pty observer --history 240'],
    manual: 'watching.md',
    runsLong: true,
    load: () => import('../commands/observer.ts'),
  },
];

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
    30: 'that process has gone, cannot be read, or has no terminal',
  },
  examples: ['honk watchdog pty report --pid 4242', 'honk watchdog pty report --pid 4242 | pbcopy'],
  manual: 'keeps-leaking.md',
  load: () => import('../commands/report.ts'),
};
