import { errorMessage } from '../../../contract/text/display-text.ts';
import { CommandError, EXIT, ptyStep } from '../command-result.ts';
import type { OutputFlags } from '../output-flags.ts';
import { readCache } from '../read-cache.ts';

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
    throw new CommandError(
      EXIT.system,
      'cache_unreadable',
      `the cache cannot be read: ${errorMessage(error)}`,
    );
  }
  // Ink reads these as it loads. Under CI it would draw only its last frame, though this is a terminal.
  if (flags.color === false || process.env.NO_COLOR) process.env.FORCE_COLOR = '0';
  process.env.CI = 'false';
  const { showObserver } = await import('../observer/observer.tsx');
  await showObserver({ live: flags.live, minutes: flags.history });
  return EXIT.ok;
}
