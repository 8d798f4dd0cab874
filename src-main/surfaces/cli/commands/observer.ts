import { errorMessage } from '../../../contract/text/display-text.ts';
import { CommandError, EXIT, ptyStep } from '../command-result.ts';
import { readCache } from '../read-cache.ts';
import type { OutputFlags } from '../render/page.ts';

interface Flags extends OutputFlags {
  live: boolean;
  history: number;
}

export async function run(flags: Flags): Promise<number> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new CommandError(EXIT.prerequisite, 'no_terminal', 'the observer needs a terminal', [
      ptyStep('For a pipe or a script', 'show', '--json'),
    ]);
  }
  try {
    readCache();
  } catch (error) {
    const message = `the cache cannot be read: ${errorMessage(error)}`;
    throw new CommandError(EXIT.system, 'cache_unreadable', message);
  }
  // Ink reads these as it loads. Under CI it would draw only its last frame, though this is a terminal.
  if (flags.color === false || process.env.NO_COLOR) process.env.FORCE_COLOR = '0';
  process.env.CI = 'false';
  const { showObserver } = await import('../observer/observer.tsx');
  await showObserver({ live: flags.live, minutes: flags.history });
  return EXIT.ok;
}
