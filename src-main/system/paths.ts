import { mkdirSync } from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import { PRIVATE_FILE, PRIVATE_FOLDER, writeWhole } from './whole-file.ts';

const STATE_FILES = {
  audit: 'watchdog-pty.log',
  cache: 'pty-cache.json',
  history: 'history.db',
  lastGoodSettings: 'last-good-settings.json',
  snoozes: 'snoozes.json',
  kept: 'kept-leftovers.json',
  seenByMonitor: 'seen-by-monitor.json',
  seenByHost: 'seen-by-host.json',
  seenByRemedy: 'seen-by-remedy.json',
  pid: 'pty-daemon.pid',
  log: 'pty-daemon.log',
  appLog: 'app.log',
  hostLog: 'session-host.log',
  appSocket: 'app.sock',
  daemonSocket: 'daemon.sock',
  reports: 'reports',
  projects: 'projects.txt',
  taskPorts: 'task-ports.json',
  hostedPtys: 'hosted-ptys.json',
  leftPtys: 'left-ptys.json',
  sshLinks: 'ssh',
  closedPanes: 'closed-panes',
  gitPrograms: 'git-programs',
  clock: 'clock.json',
  electron: 'electron',
} as const;

export function platformFolders(name: string): { config: string; state: string } {
  const { config, data, log } = envPaths(name, { suffix: '' });
  // On Linux, `log` is XDG's state folder.
  return process.platform === 'darwin' ? { config: data, state: data } : { config, state: log };
}

export function settingsFile(): string {
  return path.resolve(process.env.HONK_CONFIG || path.join(platformFolders('honk').config, 'config.toml'));
}

export function stateFolder(): string {
  return path.resolve(process.env.HONK_STATE_DIR || platformFolders('honk').state);
}

export function stateFile(name: keyof typeof STATE_FILES): string {
  return path.join(stateFolder(), STATE_FILES[name]);
}

/** Replaces it whole, for this user alone. */
export function writeStateFile(name: keyof typeof STATE_FILES, text: string, { flush = true } = {}): void {
  createStateFolder();
  writeWhole(stateFile(name), text, { mode: PRIVATE_FILE, flush });
}

export function createStateFolder(): void {
  mkdirSync(stateFolder(), { recursive: true, mode: PRIVATE_FOLDER });
}
