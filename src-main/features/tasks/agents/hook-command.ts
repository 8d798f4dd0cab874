import { shellText } from '../../../contract/text/shell.ts';
import { builtScript } from '../../../system/installation.ts';
import { NODE_VARIABLES } from '../../../system/node-variables.ts';
import type { HookEvent } from '../hook-events.ts';

/** Shell text that calls this very Honk, since the agent's PATH may have another, or none. */
export function hookCommand(event: HookEvent): string {
  const withoutUsers = NODE_VARIABLES.flatMap((name) => ['-u', name]);
  // For this one command only: in the agent's environment it would break every Electron app that it starts.
  const asNode = process.versions.electron ? ['env', ...withoutUsers, 'ELECTRON_RUN_AS_NODE=1'] : [];
  return shellText([...asNode, process.execPath, builtScript('honk.js'), 'agency', 'hook', event]);
}
