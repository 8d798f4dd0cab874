import which from 'which';
import { whyPkexecRefused, type PromptRefusal } from '../../../../system/privilege.ts';

/** A program that asks for a password, and then runs a command as root. */
export interface Prompter {
  name: string;
  /** The command follows these. */
  argv: [file: string, ...flags: string[]];
  /** Null when it does not say. */
  whyRefused(exitCode: number | null, stderr: string): PromptRefusal | null;
}

/** sudo shows this in the place of its own, which would not say who is asking, or what for. */
const SUDO_PROMPT = '[sudo] password for %p, to let Honk’s debugger attach: ';

/** Those that are installed, in the order in which to try them. */
export function findPrompters(isOnTerminal: boolean): Prompter[] {
  const prompters: Prompter[] = [];
  const pkexec = which.sync('pkexec', { nothrow: true });
  const sudo = isOnTerminal && which.sync('sudo', { nothrow: true });
  // pkexec's own agent would ask on the controlling terminal, where nobody may be looking.
  if (pkexec) {
    prompters.push({
      name: 'pkexec',
      argv: [pkexec, '--disable-internal-agent'],
      whyRefused: whyPkexecRefused,
    });
  }
  if (sudo) {
    prompters.push({ name: 'sudo', argv: [sudo, '-p', SUDO_PROMPT, '--'], whyRefused: whySudoRefused });
  }
  return prompters;
}

function whySudoRefused(_exitCode: number | null, stderr: string): PromptRefusal | null {
  if (stderr.includes('no password was provided')) return 'cancelled';
  if (stderr.includes('terminal is required')) return 'unavailable';
  return /incorrect password|sudoers file|not allowed to/.test(stderr) ? 'denied' : null;
}
