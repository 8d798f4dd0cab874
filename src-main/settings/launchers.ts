import { shellText } from '../contract/text/shell.ts';
import { RUN_PACKAGED_CLI } from '../system/installation.ts';
import { asideName, NODE_VARIABLES } from '../system/node-variables.ts';

/** By this the app knows a launcher that it may replace. */
export const LAUNCHER_HEADER = '#!/bin/sh\n# Written by the Honk app, whose own binary runs the CLI.\n';
/** Where the deb puts the CLI. */
export const SYSTEM_LAUNCHER = '/usr/bin/honk';

const SET_ASIDE = [
  '# These are for your own programs, and Honk hands them on to those.',
  ...NODE_VARIABLES.map((name) => `[ -z "\${${name}+set}" ] || export ${asideName(name)}="$${name}"`),
  `unset ${NODE_VARIABLES.join(' ')}`,
].join('\n');

/** A shell script that runs the CLI with the packaged app's binary. */
export function cliLauncher(executable: string): string {
  const command = shellText([executable, '-e', RUN_PACKAGED_CLI, 'honk']);
  return `${LAUNCHER_HEADER}${SET_ASIDE}\nELECTRON_RUN_AS_NODE=1 exec ${command} "$@"\n`;
}

/** A shell script that starts the packaged app, even from the terminal of an editor that is built on Electron. */
export function appLauncher(executable: string): string {
  return `#!/bin/sh\n${SET_ASIDE}\nunset ELECTRON_RUN_AS_NODE\nexec ${shellText([executable])} "$@"\n`;
}
