/**
 * The most that each row may come to: Honk's figure over its peer's, or milliseconds where there is no peer.
 * They leave room for another machine: about twice the result for idle CPU and rescans, which vary most, half as
 * much again or more for other times, and a fifth more for memory.
 * A trick that leans on another program's internals stays only while it saves more than a tenth of a row.
 */
export const LIMITS = {
  '`show --json` from cold, against `lsof`': 0.5,
  'A rescan in the daemon, against `lsof`': 0.04,
  'Daemon memory, against bare Node': 2.2,
  'Ten times the descriptors, against the usual': 12,
  'Daemon memory after 10,000 scans, against 2,000': 1.05,
  '`leftovers show` from cold, against `ps`, `lsof -i` and Node': 1.5,
  'Ending 1,000 leftovers': 5000,
  'App memory with no window yet, against an empty tray app': 1.4,
  'App memory after the dashboard has closed, against an empty tray app': 1.6,
  'Idle CPU of the daemon in 30 s, against one `lsof`': 0.09,
  'Idle CPU of the app in 30 s, against one `lsof`': 0.09,
  'A burst reaching the tray, slowest of 8': 2000,
  'Longest block of the main thread': 20,
  'Opening the popover, against an empty window': 2.2,
  'Longest task while sorting and scrolling 4,000 rows': 100,
  'First diff of 2,000 files': 2500,
  'Longest task while reading 2,000 files': 100,
  'First diff of one file of 50 MB': 2500,
  'Longest task while reading one file of 50 MB': 100,
  'First diff of one file of 15,000 lines': 2500,
  'Longest task while reading one file of 15,000 lines': 100,
  'Keystroke echo, against tmux': 2.6,
  '100 MB of output, against tmux': 1.5,
  '`agency hook`, against starting bare Node': 2,
  'CPU of `agency status` with 300 tasks': 2000,
  'The same, against a loop of git': 1.5,
  'Pause to release 400 PTYs by gdb, against a bare attach': 1,
  'Pause to release 400 PTYs by the inspector, against the same': 0.25,
};
