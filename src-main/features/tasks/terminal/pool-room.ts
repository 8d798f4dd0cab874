import { closeSync, constants, openSync } from 'node:fs';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { hasCode } from '../../../system/files.ts';
import { refusal } from '../refusals/refusal.ts';

/** On macOS node-pty holds a spare PTY while it opens the real one. */
const PTYS_NEEDED = process.platform === 'darwin' ? 2 : 1;
/** What Linux and macOS say at the limit. */
const POOL_FULL = ['ENOSPC', 'ENXIO'];

function openMaster(): number {
  return openSync('/dev/ptmx', constants.O_RDWR | constants.O_NOCTTY);
}

/** Asks the kernel for as many PTYs as a start takes, and gives them back. Returns a refusal when it lacks them. */
export function whyNoPty(needed: number = PTYS_NEEDED, open: () => number = openMaster): Error | null {
  const masters: number[] = [];
  try {
    while (masters.length < needed) masters.push(open());
    return null;
  } catch (error) {
    const isFull = hasCode(error, ...POOL_FULL);
    return isFull
      ? refusal('poolFull', { free: masters.length, needed })
      : refusal('noPty', { cause: errorMessage(error) });
  } finally {
    for (const master of masters) closeSync(master);
  }
}
