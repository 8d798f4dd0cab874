import { closeSync, constants, openSync } from 'node:fs';
import { errorMessage } from '../../../contract/text/display-text.ts';

/** On macOS node-pty holds a spare PTY while it opens the real one. */
const PTYS_NEEDED = process.platform === 'darwin' ? 2 : 1;
/** What Linux and macOS say at the limit. */
const POOL_FULL = ['ENOSPC', 'ENXIO'];
const WHERE_TO_LOOK = 'See who holds it with: honk watchdog pty show';

function openMaster(): number {
  return openSync('/dev/ptmx', constants.O_RDWR | constants.O_NOCTTY);
}

/** Asks the kernel for as many PTYs as a start takes, and gives them back. Null when it has them. */
export function whyNoPty(needed: number = PTYS_NEEDED, open: () => number = openMaster): string | null {
  const masters: number[] = [];
  try {
    while (masters.length < needed) masters.push(open());
    return null;
  } catch (error) {
    if (!POOL_FULL.includes((error as NodeJS.ErrnoException).code ?? '')) return errorMessage(error);
    if (masters.length === 0) return `the PTY pool is full. ${WHERE_TO_LOOK}`;
    return `the PTY pool has ${masters.length} free, and a start takes ${needed}. ${WHERE_TO_LOOK}`;
  } finally {
    for (const master of masters) closeSync(master);
  }
}
