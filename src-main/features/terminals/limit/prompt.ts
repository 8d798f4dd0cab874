import { execa } from 'execa';
import { displayText } from '../../../contract/text/display-text.ts';
import { whyPkexecRefused } from '../../../system/privilege.ts';
import type { LimitOrder } from './plan.ts';

/** AppleScript's error number for Cancel. The words before it are translated. */
const APPLESCRIPT_CANCELLED = '(-128)';

export type Answer = { status: 'ran' | 'cancelled' } | { status: 'failed' | 'unavailable'; why: string };

/** Runs a command that asks for a password. It has no time limit, since a person is answering. */
export async function runBehindPrompt({ argv, byHand }: LimitOrder): Promise<Answer> {
  const [file, ...args] = argv;
  const { failed, exitCode, stderr, originalMessage, signal } = await execa(file, args, {
    stdin: 'ignore',
    reject: false,
  });
  if (!failed) return { status: 'ran' };
  const refusal = whyPkexecRefused(exitCode, stderr);
  if (refusal === 'cancelled' || stderr.endsWith(APPLESCRIPT_CANCELLED)) return { status: 'cancelled' };
  if (refusal === 'unavailable') {
    const why = 'This desktop could not ask for your password (no polkit agent answered)';
    return { status: 'unavailable', why: `${why}. Try again from a desktop session, or ${byHand}` };
  }
  if (refusal === 'denied') {
    return {
      status: 'failed',
      why: 'The system did not authorise it: it takes an administrator’s password.',
    };
  }
  const said = stderr.trim() || originalMessage || `it ended with ${signal ?? exitCode}`;
  return { status: 'failed', why: `The command failed: ${displayText(said)}` };
}
