import which from 'which';
import { whyPkexecRefused, type PromptRefusal } from '../../../../system/privilege.ts';

/** A program that asks for a password, and then runs a command as root. */
export interface Prompter {
  name: string;
  /** The command follows these. */
  argv: [file: string, ...flags: string[]];
  /** It runs apart from our terminal, so Honk has to pass on what it says, and a Ctrl-C. */
  isApart?: boolean;
  /** Null when it does not say. */
  whyRefused(exitCode: number | null, stderr: string): PromptRefusal | null;
}

/** sudo shows this in the place of its own, which would not say who is asking, or what for. */
const SUDO_PROMPT = '[sudo] password for %p, to let Honk’s debugger attach: ';

export interface Setting {
  /** A person is at this process's terminal. */
  isOnTerminal: boolean;
  isPoolFull: boolean;
}

/** Those that are installed, in the order in which to try them. */
export function findPrompters({ isOnTerminal, isPoolFull }: Setting): Prompter[] {
  const prompters: Prompter[] = [];
  const pkexec = which.sync('pkexec', { nothrow: true });
  if (pkexec) {
    // Its own agent would ask on the controlling terminal, where nobody may be looking.
    prompters.push({
      name: 'pkexec',
      argv: [pkexec, '--disable-internal-agent'],
      whyRefused: whyPkexecRefused,
    });
  }

  const sudo = isOnTerminal && which.sync('sudo', { nothrow: true });
  if (!sudo) return prompters;
  const shared = { name: 'sudo', whyRefused: whySudoRefused };
  if (!isPoolFull) prompters.push({ ...shared, argv: [sudo, '-p', SUDO_PROMPT, '--'] });
  // A sudo that has a controlling terminal wants a new PTY for its command, and fails when there is none.
  prompters.push({ ...shared, argv: [sudo, '--stdin', '-p', SUDO_PROMPT, '--'], isApart: true });
  return prompters;
}

function whySudoRefused(_exitCode: number | null, stderr: string): PromptRefusal | null {
  if (stderr.includes('no password was provided')) return 'cancelled';
  if (/terminal is required|unable to allocate pty/.test(stderr)) return 'unavailable';
  return /incorrect password|sudoers file|not allowed to/.test(stderr) ? 'denied' : null;
}
