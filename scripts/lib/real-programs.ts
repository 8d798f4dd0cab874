import { realpathSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

/** What some tests need installed, each with the commands that will do for it. */
const COMMANDS = {
  chromium: ['chromium', 'google-chrome'],
  // Playwright's default browser. Its own download has no launcher script, so Debian's is passed over.
  'chromium-headless-shell': ['/usr/lib/chromium/chromium-headless-shell', 'chrome-headless-shell'],
  ss: ['ss', '/usr/sbin/ss', '/sbin/ss'],
  'ssh-agent': ['ssh-agent'],
  tmux: ['tmux'],
  sway: ['sway'],
  grim: ['grim'],
  wtype: ['wtype'],
};
export type RealProgram = keyof typeof COMMANDS;

/** Its path, or null when it is not installed. */
export function findProgram(name: RealProgram): string | null {
  const files = COMMANDS[name].flatMap((command) => which.sync(command, { nothrow: true }) ?? []);
  return files.find((file) => !isSnap(file)) ?? null;
}

/** A snap has a /tmp of its own, so it cannot reach a test's files. */
function isSnap(file: string): boolean {
  return path.basename(realpathSync(file)) === 'snap';
}
