import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { app } from 'electron';
import type { CommandLineState } from '../../contract/app/ipc.ts';
import { cliLauncher, LAUNCHER_HEADER, SYSTEM_LAUNCHER } from '../../settings/launchers.ts';
import { appExecutable } from '../../system/installation.ts';
import { loginEnvironment } from '../../system/login-environment.ts';
import { describeTemporaryCopy } from '../../system/temporary-copy.ts';
import { EXECUTABLE_FILE, writeWhole } from '../../system/whole-file.ts';
import { requireLastingPath } from './applications-folder.ts';

const FOLDER = path.join(homedir(), '.local', 'bin');
const LAUNCHER = path.join(FOLDER, 'honk');
const CONTENT = cliLauncher(appExecutable());

export function commandLineState(): CommandLineState {
  if (!app.isPackaged || describeTemporaryCopy()) return 'unavailable';
  // The user's own comes first on a PATH, so one that is out of date hides the deb's.
  const launcher = read(LAUNCHER) ?? read(SYSTEM_LAUNCHER);
  return launcher === CONTENT ? 'installed' : 'missing';
}

/** Returns what to tell the user. */
export async function installCommandLine(): Promise<string> {
  if (!app.isPackaged) throw new Error('Only the packaged app carries the CLI. In a clone, run: npm link');
  requireLastingPath();
  if (read(LAUNCHER)?.startsWith(LAUNCHER_HEADER) === false) {
    throw new Error(`${LAUNCHER} is another program. Move it away, and try again.`);
  }
  mkdirSync(FOLDER, { recursive: true });
  writeWhole(LAUNCHER, CONTENT, { mode: EXECUTABLE_FILE });
  const isOnPath = (await loginEnvironment()).PATH?.split(':').includes(FOLDER);
  const advice = isOnPath
    ? 'Try: honk doctor'
    : 'Add this to your shell’s profile: export PATH="$HOME/.local/bin:$PATH"';
  return `Installed ${LAUNCHER}. ${advice}`;
}

function read(launcher: string): string | null {
  return existsSync(launcher) ? readFileSync(launcher, 'utf8') : null;
}
