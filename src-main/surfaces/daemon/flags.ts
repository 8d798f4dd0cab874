import type { RoleStatus } from '../../core/monitor/control.ts';
import { loadSettings, type Overrides } from '../../settings/load.ts';

/** What a daemon was started with. One of the first release does not say, so there it is what differs from the file. */
export function flagsOf({
  flags,
  scan_interval: interval,
  auto_kill_threshold: threshold,
}: RoleStatus): Overrides {
  if (flags) return flags;
  const { pty } = loadSettings().settings;
  return {
    ...(interval !== pty.scan_interval_secs && { scan_interval_secs: interval }),
    ...(threshold !== pty.auto_kill_threshold && { auto_kill_threshold: threshold }),
  };
}

/** As on the command line. */
export function flagWords({
  scan_interval_secs: interval,
  auto_kill_threshold: threshold,
}: Overrides): string[] {
  return [
    ...(interval === undefined ? [] : ['--scan-interval', String(interval)]),
    ...(threshold === undefined ? [] : ['--auto-kill-threshold', String(threshold)]),
  ];
}
