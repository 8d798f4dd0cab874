import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ifPossible } from '../../../system/log.ts';

/** Each takes about a millisecond, and a pool has a few thousand at most. */
const LIMIT_MS = 10_000;
const MAX_OUTPUT_BYTES = 16_000_000;
const DEVICE_FLAG = process.platform === 'darwin' ? '-f' : '-F';
/** Node cannot ask a terminal for its modes. One shell starts `stty` far quicker than Node would. */
const SCRIPT = `for each; do echo "@$each"; /bin/stty ${DEVICE_FLAG} "$each" -a 2>/dev/null; done; :`;

/** Picks the terminals that a shell's line editor is reading. A terminal that cannot be asked is left out. */
export async function withLineEditor(paths: string[]): Promise<Set<string>> {
  const options = { timeout: LIMIT_MS, maxBuffer: MAX_OUTPUT_BYTES, env: { LC_ALL: 'C' } };
  const answer = await ifPossible('read the modes of some terminals', () =>
    promisify(execFile)('/bin/sh', ['-c', SCRIPT, 'sh', ...paths], options),
  );
  const reports = answer?.stdout.split(/^@/m).map((report) => report.split(/\s+/)) ?? [];
  return new Set(reports.filter(isLineEditor).map(([path = '']) => path));
}

/**
 * A plain `read` leaves the terminal in canonical mode. One for a single key does not, but unlike the editors of
 * bash, fish and zsh it takes Enter as it comes.
 */
function isLineEditor(modes: string[]): boolean {
  const tellsEnterApart = modes.includes('-icrnl') || modes.includes('inlcr');
  return modes.includes('-icanon') && modes.includes('-echo') && tellsEnterApart;
}
