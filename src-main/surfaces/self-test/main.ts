import { createFolder, ownFolder } from './folder.ts';
import { leak } from './leak.ts';
import { performStep } from './step.ts';
import { endLeaker } from './steps/end.ts';
import { findLeak } from './steps/find.ts';
import { askHelper } from './steps/helper.ts';
import { endLeftover } from './steps/leftover.ts';
import { sendNotification } from './steps/notification.ts';
import { releaseByDebugger, releaseByInspector } from './steps/release.ts';
import { runSession } from './steps/session.ts';
import { tidyUp } from './steps/tidy.ts';
import { serve, strand, wrap } from './stray.ts';

// The processes of a self-test. `launch.ts` starts `run` and then `tidy`, and `run` starts each `leak`,
// and the `strand` of `stray.ts`.

const STEPS = [
  ['find', findLeak],
  ['debugger', releaseByDebugger],
  ['inspector', releaseByInspector],
  ['end', endLeaker],
  ['leftover', endLeftover],
  ['session', runSession],
  ['helper', askHelper],
  ['notification', sendNotification],
] as const;

// Whoever asked may be dead, and then there is nobody to tell. The tidying up must still be done.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

void play(process.argv[2], ownFolder());

async function play(role: string | undefined, folder: string): Promise<void> {
  if (role === 'leak') await leak();
  if (role === 'strand') await strand();
  if (role === 'wrap') await wrap();
  if (role === 'serve') await serve();
  if (role === 'run') await runSteps(folder);
  if (role === 'tidy') await performStep('tidy', () => tidyUp(folder));
  process.exit();
}

async function runSteps(folder: string): Promise<void> {
  // An interruption takes the same path as `kill -9`, so that there is only one to get right.
  process.stdin.once('close', () => process.exit()).resume();
  createFolder(folder);
  for (const [name, work] of STEPS) {
    // A stuck step may still finish, and must not run beside the next one.
    if ((await performStep(name, () => work(folder))) === 'stuck') return;
  }
}
