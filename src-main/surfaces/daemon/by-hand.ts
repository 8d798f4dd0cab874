import { ask, controlSocket } from '../../core/monitor/control.ts';
import type { Overrides } from '../../settings/load.ts';
import { launchDetached, type Launch } from '../../system/detached.ts';
import { builtScript } from '../../system/installation.ts';
import { settingsFile, stateFolder } from '../../system/paths.ts';
import { stopAndWait } from '../../system/sockets.ts';

/**
 * The daemon runs all day and its time goes to system calls, so it trades compiled speed for memory. These are
 * V8's internal flags, kept because without them the bench's daemon takes half as much memory again.
 */
export const FRUGAL_V8 = ['--max-semi-space-size=1', '--optimize-for-size', '--no-opt'];

/** One heap for all threads, and large blocks given back at once. Without these the daemon is a seventh larger. */
const FRUGAL_MALLOC = { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '131072' };

/** Throws for a state folder in which the daemon could not make its socket. */
export function daemonEnvironment(): Record<string, string> {
  controlSocket('daemon');
  return { HONK_STATE_DIR: stateFolder(), HONK_CONFIG: settingsFile(), ...FRUGAL_MALLOC };
}

/** Starts a daemon that no service manager knows of. */
export function startByHand(overrides: Overrides): Promise<Launch> {
  const script = builtScript('honk-daemon.js');
  return launchDetached([...FRUGAL_V8, script, JSON.stringify(overrides)], daemonEnvironment());
}

/** Returns once it has exited, whoever started it. False when none was running. */
export function stopDaemon(): Promise<boolean> {
  return stopAndWait(controlSocket('daemon'), () => ask('daemon', 'stop'));
}

/** As on the command line. */
export function flagWords(flags: Overrides = {}): string[] {
  const { scan_interval_secs: interval, auto_kill_threshold: threshold } = flags;
  return [
    ...(interval === undefined ? [] : ['--scan-interval', String(interval)]),
    ...(threshold === undefined ? [] : ['--auto-kill-threshold', String(threshold)]),
  ];
}
