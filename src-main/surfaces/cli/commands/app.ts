import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import which from 'which';
import { ask } from '../../../core/monitor/control.ts';
import { withhold } from '../../../system/descriptors.ts';
import { appExecutable } from '../../../system/installation.ts';
import { forApp } from '../../../system/node-variables.ts';
import { CommandError, EXIT, ptyStep, type CommandResult } from '../command-result.ts';

/** Electron can be slow to start from cold, on a machine that agents keep busy. */
const START_LIMIT_MS = 20_000;
/** Often enough that the command seems to return as the app appears. */
const POLL_MS = 100;
const STDIO = ['ignore', 'ignore', 'ignore'] as const;
const INSTEAD = [ptyStep('Or use the dashboard in the terminal', 'observer')];
const HOW_TO_GET =
  'The Honk app is not installed. In a clone of Honk’s repository, `npm start` runs it and `npm run package` builds its installers.';

export async function run(): Promise<CommandResult> {
  if (await ask('app', 'open')) return { code: 'opened', summary: 'Opened the dashboard.' };

  const command = findApp();
  if (!command) throw new CommandError(EXIT.prerequisite, 'not_installed', HOW_TO_GET, INSTEAD);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new CommandError(
      EXIT.prerequisite,
      'no_display',
      'There is no display to show the app on.',
      INSTEAD,
    );
  }
  const [file, ...args] = command;
  const child = spawn(file, args, {
    cwd: '/',
    detached: true,
    stdio: [...STDIO, ...withhold(STDIO.length)],
    env: forApp(process.env),
  });
  child.unref();
  while (performance.now() < START_LIMIT_MS && !child.exitCode && !child.signalCode) {
    if (await ask('app', 'status')) return { code: 'started', summary: 'Started the app.', changed: true };
    await delay(POLL_MS);
  }
  if (file === '/usr/bin/open' && child.exitCode) {
    throw new CommandError(EXIT.prerequisite, 'not_installed', HOW_TO_GET, INSTEAD);
  }
  throw new CommandError(
    EXIT.system,
    'failed',
    `The app did not start. To see why, run: ${command.join(' ')}`,
    INSTEAD,
  );
}

function findApp(): [string, ...string[]] | null {
  const executable = process.versions.electron ? appExecutable() : which.sync('honk-app', { nothrow: true });
  // Chromium refuses to run its sandbox as root.
  if (executable) return process.getuid?.() === 0 ? [executable, '--no-sandbox'] : [executable];
  return process.platform === 'darwin' ? ['/usr/bin/open', '-b', 'app.honk.Honk'] : null;
}
