import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { app } from 'electron';
import type { CommandLineState } from '../contract/app/ipc.ts';
import { appExecutable, RUN_PACKAGED_CLI } from '../settings/installation.ts';
import { EXECUTABLE_FILE } from '../system/file-modes.ts';
import { loginEnvironment } from '../system/login-environment.ts';
import { describeTemporaryCopy } from '../system/temporary-copy.ts';
import { requireLastingPath } from './applications-folder.ts';

const FOLDER = path.join(homedir(), '.local', 'bin');
const LAUNCHER = path.join(FOLDER, 'honk');
const HEADER = '#!/bin/sh\n# Written by the Honk app, whose own binary runs the CLI.\n';

const CONTENT = `${HEADER}ELECTRON_RUN_AS_NODE=1 exec '${appExecutable().replaceAll("'", "'\\''")}' \\
  -e '${RUN_PACKAGED_CLI}' honk "$@"
`;

export function commandLineState(): CommandLineState {
  if (!app.isPackaged || describeTemporaryCopy()) return 'unavailable';
  return readLauncher() === CONTENT ? 'installed' : 'missing';
}

/** Returns what to tell the user. */
export async function installCommandLine(): Promise<string> {
  if (!app.isPackaged) throw new Error('Only the packaged app carries the CLI. In a clone, run: npm link');
  requireLastingPath();
  if (readLauncher()?.startsWith(HEADER) === false) {
    throw new Error(`${LAUNCHER} is another program. Move it away, and try again.`);
  }
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(LAUNCHER, CONTENT, { mode: EXECUTABLE_FILE });
  const isOnPath = (await loginEnvironment()).PATH?.split(':').includes(FOLDER);
  const advice = isOnPath
    ? 'Try: honk doctor'
    : 'Add this to your shell’s profile: export PATH="$HOME/.local/bin:$PATH"';
  return `Installed ${LAUNCHER}. ${advice}`;
}

function readLauncher(): string | null {
  return existsSync(LAUNCHER) ? readFileSync(LAUNCHER, 'utf8') : null;
}
