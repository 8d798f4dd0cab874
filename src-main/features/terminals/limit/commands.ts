import type { LimitChange } from '../../../contract/terminals/limit.ts';
import { shellText } from '../../../contract/text/shell.ts';

const LAUNCHD_LABEL = 'honk.pty-limit';

export type Argv = [file: string, ...args: string[]];

/** What changing the limit takes on one machine. */
export interface LimitSystem {
  platform: NodeJS.Platform;
  /** Null when it is not installed. */
  sysctl: string | null;
  /** `osascript` or `pkexec`. Null when it is not installed. */
  prompter: string | null;
  persistFile: string;
}

export function persistFileOn(platform: NodeJS.Platform): string {
  if (platform === 'darwin') return `/Library/LaunchDaemons/${LAUNCHD_LABEL}.plist`;
  // Late in the order, so that it overrides a distribution's own files.
  return '/etc/sysctl.d/90-honk-pty-limit.conf';
}

/** The command that root must run. It is made of constants and one number, and of nothing that a caller sent. */
export function rootCommand(change: LimitChange, max: number, system: LimitSystem): string[] {
  const { platform, persistFile } = system;
  if (change === 'unpersist') return ['/bin/sh', '-c', shellText(['rm', persistFile])];

  const isMac = platform === 'darwin';
  const setting = `${isMac ? 'kern.tty.ptmx_max' : 'kernel.pty.max'}=${max}`;
  const raise = [system.sysctl ?? 'sysctl', '-w', setting];
  if (change === 'raise') return raise;

  const contents = isMac ? launchDaemon(raise) : setting;
  // Root inherits the caller's umask. launchd ignores a file that others may write, and Honk must read it back.
  const persist = `umask 022 && ${shellText(['echo', contents])} > ${shellText([persistFile])}`;
  return ['/bin/sh', '-c', change === 'persist' ? persist : `${shellText(raise)} && ${persist}`];
}

/** Wraps a command in the system's own password prompt, which is a window and so needs no PTY. */
export function behindPrompt(command: string[], prompter: string, platform: NodeJS.Platform): Argv {
  // pkexec's own agent would ask on the controlling terminal, where nobody may be looking.
  if (platform !== 'darwin') return [prompter, '--disable-internal-agent', ...command];
  // AppleScript starts a shell of its own.
  const script = command[0] === '/bin/sh' ? command.slice(2).join(' ') : shellText(command);
  const literal = script.replace(/["\\]/g, '\\$&');
  return [prompter, '-e', `do shell script "${literal}" with administrator privileges`];
}

function launchDaemon(command: string[]): string {
  const words = command.map((word) => `<string>${word}</string>`).join('');
  return [
    '<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>',
    `<key>Label</key><string>${LAUNCHD_LABEL}</string>`,
    `<key>ProgramArguments</key><array>${words}</array>`,
    '<key>RunAtLoad</key><true/>',
    '</dict></plist>',
  ].join('');
}
