import which from 'which';

/** What is found here runs with privileges, so the user's PATH has no say. The last is where NixOS keeps it. */
const SYSTEM_PATH = '/usr/sbin:/sbin:/usr/bin:/bin:/run/current-system/sw/bin';

/** pkexec's exit code when its dialog is dismissed. */
const PKEXEC_DISMISSED = 126;

/** Why a password prompt did not let its command run. `unavailable` means that none could be shown. */
export type PromptRefusal = 'cancelled' | 'unavailable' | 'denied';

export function findSystemProgram(name: string): string | null {
  return which.sync(name, { path: SYSTEM_PATH, nothrow: true });
}

/** Null when the failure is not pkexec's own. */
export function whyPkexecRefused(exitCode: number | null | undefined, stderr: string): PromptRefusal | null {
  // The same code also comes from a shell that cannot run a command.
  if (exitCode === PKEXEC_DISMISSED && (stderr === '' || stderr.includes('dismissed'))) return 'cancelled';
  if (/authentication agent|Error getting authority/.test(stderr)) return 'unavailable';
  return stderr.includes('Not authorized') ? 'denied' : null;
}
