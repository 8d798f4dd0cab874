import { execa } from 'execa';
import { displayText } from '../../../contract/text/display-text.ts';
import type { LimitOrder } from './plan.ts';

/** pkexec's exit code when its dialog is dismissed. */
const PKEXEC_DISMISSED = 126;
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
  // The same code also comes from a shell that cannot run a command.
  const isDismissed = exitCode === PKEXEC_DISMISSED && (stderr === '' || stderr.includes('dismissed'));
  if (isDismissed || stderr.endsWith(APPLESCRIPT_CANCELLED)) return { status: 'cancelled' };
  if (/authentication agent|Error getting authority/.test(stderr)) {
    const why = 'No polkit authentication agent could be reached to ask for your password';
    return { status: 'unavailable', why: `${why}. Try again from a desktop session, or ${byHand}` };
  }
  if (stderr.includes('Not authorized')) {
    return {
      status: 'failed',
      why: 'The system did not authorise it: it takes an administrator’s password.',
    };
  }
  const said = stderr.trim() || originalMessage || `it ended with ${signal ?? exitCode}`;
  return { status: 'failed', why: `The command failed: ${displayText(said)}` };
}
