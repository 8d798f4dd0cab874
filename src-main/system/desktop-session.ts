import { ifPossible } from './log.ts';
import { runWithin } from './run-within.ts';

// A service outlives logins, and may start before the first. A desktop tells systemd where it is as it starts, but
// a process that runs already never hears of that. So the service asks, whenever it needs the desktop.

const VARIABLES = ['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'DBUS_SESSION_BUS_ADDRESS'];
/** systemd answers from memory. */
const TIME_LIMIT_MS = 10_000;

let isService = false;

/** systemd names itself to what it starts. Everything in a desktop's terminal inherits that, so it must be the parent. */
export function followDesktopIfService(): void {
  isService = process.env.MANAGERPID === String(process.ppid);
}

/** Points the service's environment at the desktop of the moment. Any other process keeps the one that it was given. */
export async function refreshDesktop(): Promise<void> {
  if (!isService) return;
  const known = await ifPossible('ask systemd for the desktop', askSystemd);
  if (!known) return;
  for (const name of VARIABLES) {
    const value = known.get(name);
    if (value) process.env[name] = value;
    else delete process.env[name];
  }
}

async function askSystemd(): Promise<Map<string, string>> {
  const args = ['--user', 'show-environment'];
  const { stdout, stderr, exitCode } = await runWithin('systemctl', args, { limitMs: TIME_LIMIT_MS });
  if (exitCode !== 0) throw new Error(stderr.trim());
  const assignments = [...stdout.matchAll(/^(\w+)=(.*)$/gm)];
  return new Map(assignments.map(([, name = '', value = '']) => [name, unquote(value)]));
}

/** A value with a space or the like comes as `$'…'`. */
function unquote(value: string): string {
  const quoted = /^\$'(.*)'$/.exec(value)?.[1];
  return quoted?.replace(/\\(['\\])/g, '$1') ?? value;
}
