import type { Overrides } from '../../settings/load.ts';

/** As on the command line. */
export function flagWords({
  scan_interval_secs: interval,
  auto_kill_threshold: threshold,
}: Overrides = {}): string[] {
  return [
    ...(interval === undefined ? [] : ['--scan-interval', String(interval)]),
    ...(threshold === undefined ? [] : ['--auto-kill-threshold', String(threshold)]),
  ];
}
