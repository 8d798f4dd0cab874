import type { Overrides } from '../../../../settings/load.ts';
import { loadBuiltScript } from '../../../../system/installation.ts';
import type { CommandResult } from '../../command-result.ts';

/** This process becomes the daemon. A service stays in memory all day, so nothing else is loaded for it. */
export async function runInForeground(overrides: Overrides): Promise<CommandResult | number> {
  const daemon = loadBuiltScript<typeof import('../../../daemon/main.ts')>('honk-daemon.js');
  if ((await daemon.startInForeground(overrides)) === 'started') return 0;
  // Not a failure, or a service manager would try again and again, and so undo a later `--stop`.
  return { code: 'already_running', summary: 'The daemon was running already, and keeps its flags.' };
}
