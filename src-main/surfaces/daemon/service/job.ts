import path from 'node:path';
import { escapeControls } from '../../../contract/text/display-text.ts';
import type { Overrides } from '../../../settings/load.ts';
import { appExecutable, builtScript, lastingPathOf, RUN_PACKAGED_CLI } from '../../../system/installation.ts';
import { describeTemporaryCopy } from '../../../system/temporary-copy.ts';
import { daemonEnvironment, flagWords, FRUGAL_V8 } from '../by-hand.ts';

/** For a shell whose PATH lacks them. gdb, tmux and notify-send are usually here. */
const USUAL_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];
/** A service inherits nothing from the shell, and these change what the daemon may do, or where it finds the host. */
const KEPT_PATHS = [
  'HONK_SCOPE',
  'HONK_HELPER',
  'AGENCY_SOCKET',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'DEVELOPER_DIR',
];

/** systemd passes on the login's NODE_OPTIONS. On macOS Electron would complain even of an empty one. */
const AS_NODE = { ELECTRON_RUN_AS_NODE: '1', ...(process.platform === 'linux' && { NODE_OPTIONS: '' }) };

/** What a service manager is to run. */
export interface Job {
  command: string[];
  environment: Record<string, string>;
}

export function describeJob(overrides: Overrides): Job {
  const command = [...launcher(), 'watchdog', 'pty', 'daemon', '--foreground', ...flagWords(overrides)];
  const environment = {
    PATH: searchPath(),
    ...daemonEnvironment(),
    ...keptVariables(),
    ...(process.versions.electron && AS_NODE),
  };
  for (const text of [...command, ...Object.values(environment)]) {
    if (/\p{Cc}/u.test(text)) {
      throw new Error(`a service’s file cannot hold the control character in ${escapeControls(text)}`);
    }
  }
  const temporary = describeTemporaryCopy();
  if (temporary) throw new Error(`${temporary}. Move it to Applications, and try again`);
  return { command, environment };
}

/** What runs this copy of Honk's CLI, also after a reboot. */
export function launcher(): string[] {
  const executable = appExecutable();
  const isAppImage = executable !== process.execPath;
  if (isAppImage) return [executable, ...FRUGAL_V8, '-e', RUN_PACKAGED_CLI, 'honk'];
  return [lastingPathOf(executable), ...FRUGAL_V8, builtScript('honk.js')];
}

function searchPath(): string {
  const ofShell = (process.env.PATH ?? '').split(':').filter((folder) => path.isAbsolute(folder));
  return [...new Set([...ofShell, ...USUAL_FOLDERS])].join(':');
}

/** Paths are made absolute, since the service does not start in this folder. */
function keptVariables(): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of KEPT_PATHS) {
    const value = process.env[name];
    if (value) kept[name] = path.resolve(value);
  }
  // This one may also be a name to look up in PATH.
  const chosen = process.env.HONK_DEBUGGER;
  if (chosen) kept.HONK_DEBUGGER = chosen.includes('/') ? path.resolve(chosen) : chosen;
  return kept;
}
