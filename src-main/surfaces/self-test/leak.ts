import { constants, fstatSync, openSync } from 'node:fs';
import { createInterface } from 'node:readline';

/** A leak at the test's threshold. To every other Honk the leaker is no agent, so this is a leak at none. */
export const LEAKED_PTYS = 2;
export const ALL_WELL = 'well';

/** The leaker's side: it opens PTYs, answers each line on stdin with its health, and returns when stdin closes. */
export async function leak(): Promise<void> {
  const open = (): number => openSync('/dev/ptmx', constants.O_RDWR | constants.O_NOCTTY);
  const masters = Array.from({ length: LEAKED_PTYS }, open);
  for await (const _question of createInterface(process.stdin)) {
    // A release has to keep each number taken, and this throws for one that is not.
    for (const fd of masters) fstatSync(fd);
    process.stdout.write(`${ALL_WELL}\n`);
  }
}
