import { Option } from 'commander';
import { RELEASE_ROUTES } from '../../../contract/remedies/routes.ts';
import { outputOptions, pidOption, repeatable, type CommandDefinition } from '../definition.ts';
import { commonExits, thresholdOption } from './pty-options.ts';

const remedyExits = { ...commonExits, 10: 'a prerequisite is missing, or the settings file is broken' };

function planOption(participle: string): Option {
  return new Option('--plan', `show what would be ${participle}, and change nothing`);
}

function yesOption(): Option {
  return new Option('-y, --yes', 'do not ask first');
}

/** Gentlest first. */
export const remedyCommands: CommandDefinition[] = [
  {
    path: ['watchdog', 'pty', 'release'],
    summary: 'Free the terminals that agents have leaked, without ending anything',
    options: [
      planOption('freed'),
      pidOption('free those of this process, even if it is no agent'),
      new Option('--route <route>', 'use only this route (default: the debugger)').choices(RELEASE_ROUTES),
      yesOption(),
      thresholdOption(),
      ...outputOptions(),
    ],
    exitCodes: {
      ...remedyExits,
      0: 'everything planned was freed, or there was nothing to do',
      30: 'a planned or named process was refused, or none of its terminals came free',
    },
    examples: ['honk watchdog pty release', 'honk watchdog pty release --pid 4242 --route inspector'],
    manual: 'no-terminal.md',
    load: () => import('../commands/release.ts'),
  },
  {
    path: ['watchdog', 'pty', 'restart'],
    summary: 'Restart a leaking task or macOS app, or show how to resume an agent',
    options: [
      planOption('restarted'),
      pidOption('the task’s agent or the app, or a part of either').makeOptionMandatory(),
      yesOption(),
      ...outputOptions(),
    ],
    exitCodes: {
      ...remedyExits,
      0: 'it has ended, and was started again',
      30: 'it was refused, did not end, or did not start again',
    },
    examples: ['honk watchdog pty restart --pid 4242'],
    manual: 'no-terminal.md',
    load: () => import('../commands/restart.ts'),
  },
  {
    path: ['watchdog', 'pty', 'close'],
    summary: 'Close the forgotten sessions of a tmux server',
    options: [
      planOption('closed'),
      pidOption('the tmux server').makeOptionMandatory(),
      new Option('--session <name>', 'close only this one (repeatable)').argParser(repeatable(String)),
      yesOption(),
      ...outputOptions(),
    ],
    exitCodes: {
      ...remedyExits,
      0: 'every planned session is closed',
      30: 'the server has no forgotten session, or a planned or named one stays',
    },
    examples: [
      'honk watchdog pty close --pid 4242 --plan',
      'honk watchdog pty close --pid 4242 --session old',
    ],
    manual: 'no-terminal.md',
    load: () => import('../commands/close.ts'),
  },
  {
    path: ['watchdog', 'pty', 'clean'],
    summary: 'End leaking processes that nobody can reach any more, or those that you name',
    options: [
      planOption('ended'),
      pidOption('end this process, even if it is in use'),
      new Option('--force', 'with --pid: end it at once (SIGKILL), so it cannot save anything'),
      yesOption(),
      thresholdOption(),
      ...outputOptions(),
    ],
    exitCodes: {
      ...remedyExits,
      0: 'everything planned is gone, or there was nothing to do',
      30: 'a planned or named process was refused or survived',
    },
    examples: ['honk watchdog pty clean --plan', 'honk watchdog pty clean --pid 4242 --force'],
    manual: 'no-terminal.md',
    load: () => import('../commands/clean.ts'),
  },
];

export const limitCommand: CommandDefinition = {
  path: ['watchdog', 'pty', 'limit'],
  summary:
    'Show how many terminals this computer allows, or raise that limit through the system’s password prompt',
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
  manual: 'no-terminal.md',
  load: () => import('../commands/limit.ts'),
};
