import { closeSync, existsSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { isatty } from 'node:tty';

const STDIO = [0, 1, 2];

/** Closes each PTY beyond stdio. It is for the start of a process, before that has opened any of its own. */
export function closeInheritedTerminals(): void {
  const deviceOf = (fd: number): number | undefined =>
    statSync(`/dev/fd/${fd}`, { throwIfNoEntry: false })?.rdev;
  // Node opens the terminal of its stdio a second time.
  const ownDevices = STDIO.map(deviceOf);
  const others = readdirSync('/dev/fd')
    .map(Number)
    .filter((fd) => !STDIO.includes(fd) && isTerminal(fd) && !ownDevices.includes(deviceOf(fd)));
  for (const fd of others) closeSync(fd);
}

function isTerminal(fd: number): boolean {
  // A slave whose master has closed no longer answers as one, but keeps its PTY allocated.
  const link = `/proc/self/fd/${fd}`;
  return isatty(fd) || (existsSync(link) && readlinkSync(link).startsWith('/dev/pts/'));
}
