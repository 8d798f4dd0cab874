import type { ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import which from 'which';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { ask } from '../../../core/monitor/control.ts';
import { spawnApart } from '../../../system/detached.ts';
import { appExecutable } from '../../../system/installation.ts';
import { forApp } from '../../../system/node-variables.ts';
import { patiently } from '../../../system/patience.ts';
import { CommandError, EXIT, ptyStep, type CommandResult } from '../command-result.ts';

/** Electron can be slow to start from cold, on a machine that agents keep busy. */
const START_LIMIT_MS = 20_000;
/** Often enough that the command seems to return as the app appears. */
const POLL_MS = 100;

const INSTEAD = [ptyStep('Or use the dashboard in the terminal', 'observer')];
const NO_DISPLAY = 'There is no display to show the app on.';
const HOW_TO_GET =
  'The Honk app is not installed. In a clone of Honk’s repository, `npm start` runs it and `npm run package` builds its installers.';

export async function run(): Promise<CommandResult> {
  if (await ask('app', 'open')) return { code: 'opened', summary: 'Opened the dashboard.' };

  const command = findApp();
  if (!command) throw new CommandError(EXIT.prerequisite, 'not_installed', HOW_TO_GET, INSTEAD);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new CommandError(EXIT.prerequisite, 'no_display', NO_DISPLAY, INSTEAD);
  }
  const [file, ...args] = command;
  const child = spawnApart(file, args, '/', forApp(process.env));
  const patience = { failure: 'The app did not start', limitMs: START_LIMIT_MS, findWorker: () => child.pid };
  const failure = await patiently(patience, (signal) => answersBeforeFailing(child, signal)).then(
    (hasAnswered) => (hasAnswered ? null : patience.failure),
    errorMessage,
  );
  if (!failure) return { code: 'started', summary: 'Started the app.', changed: true };
  if (file === '/usr/bin/open' && child.exitCode) {
    throw new CommandError(EXIT.prerequisite, 'not_installed', HOW_TO_GET, INSTEAD);
  }
  const message = `${failure}. To see why, run: ${command.join(' ')}`;
  throw new CommandError(EXIT.system, 'failed', message, INSTEAD);
}

async function answersBeforeFailing(child: ChildProcess, signal: AbortSignal): Promise<boolean> {
  while (!child.exitCode && !child.signalCode) {
    if (await ask('app', 'status')) return true;
    await delay(POLL_MS, null, { signal });
  }
  return false;
}

function findApp(): [string, ...string[]] | null {
  const executable = process.versions.electron ? appExecutable() : which.sync('honk-app', { nothrow: true });
  // Chromium refuses to run its sandbox as root.
  if (executable) return process.getuid?.() === 0 ? [executable, '--no-sandbox'] : [executable];
  return process.platform === 'darwin' ? ['/usr/bin/open', '-b', 'app.honk.Honk'] : null;
}
