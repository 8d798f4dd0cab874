import { ask, controlSocket } from '../../core/monitor/control.ts';
import type { Overrides } from '../../settings/load.ts';
import { launchDetached, type Launch } from '../../system/detached.ts';
import { builtScript } from '../../system/installation.ts';
import { settingsFile, stateFolder } from '../../system/paths.ts';
import { stopAndWait } from '../../system/sockets.ts';

/** The daemon runs all day and its time goes to system calls, so it trades compiled speed for memory. */
export const FRUGAL_V8 = ['--max-semi-space-size=1', '--optimize-for-size', '--no-opt'];

/** Throws for a state folder in which the daemon could not make its socket. */
export function daemonEnvironment(): Record<string, string> {
  controlSocket('daemon');
  return {
    HONK_STATE_DIR: stateFolder(),
    HONK_CONFIG: settingsFile(),
    MALLOC_ARENA_MAX: '1', // glibc would keep a heap for each of V8's helper threads.
    // glibc's default, which it would raise on loading the script, and then keep 6 MB that are free.
    MALLOC_MMAP_THRESHOLD_: '131072',
  };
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
