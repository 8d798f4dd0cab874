import { pathToFileURL } from 'node:url';
import { builtScript } from '../../system/installation.ts';
import { commandNamedBy } from './catalog/index.ts';
import * as inPieces from './run.ts';

// A reader such as `head` may leave early. The command still finishes, so no audit entry is lost.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
});

void start(process.argv.slice(2));

async function start(words: string[]): Promise<void> {
  const cli = commandNamedBy(words)?.runsLong ? await loadWhole() : inPieces;
  await cli.runCommand(words);
}

/** Loads the CLI's one-file build, from which an upgrade cannot take pieces away. */
function loadWhole(): Promise<typeof inPieces> {
  return import(pathToFileURL(builtScript('honk-whole.mjs')).href);
}
