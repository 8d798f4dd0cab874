import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { app } from 'electron';
import type { Alert } from '../../contract/monitor/snapshot.ts';
import { followFiles } from '../../settings/upgrade.ts';
import { withhold } from '../../system/descriptors.ts';
import { appExecutable, builtScript, installedFile } from '../../system/installation.ts';
import { HIDDEN_FLAG } from './login-item.ts';

const STDIO = ['pipe', 'ignore', 'ignore'] as const;
const FILES_GONE: Alert = {
  key: 'files-gone',
  level: 'warning',
  title: 'Honk cannot open its window',
  body: 'Its files were moved or removed. It is still watching; quit it and open it again from where it is now.',
};

/**
 * A new window and a restarted monitor are read from disk. After an upgrade they would be of another
 * version than this process, so the whole app restarts instead. Until one is needed, it carries on.
 */
export class UpgradeGuard {
  readonly fateOfCode = followFiles([builtScript('monitor-worker.js')]);
  readonly #fateOfWindow = followFiles([
    installedFile('dist', 'renderer', 'index.html'),
    installedFile('dist', 'popover', 'index.html'),
    installedFile('dist', 'preload', 'preload.cjs'),
  ]);
  readonly #notify: (alert: Alert) => void;
  #isRestarting = false;

  constructor(notify: (alert: Alert) => void) {
    this.#notify = notify;
  }

  /** When false, the person has been told why, or is about to get the new version's dashboard. */
  mayOpenWindow(): boolean {
    const fate = this.#fateOfWindow();
    if (fate === 'unchanged') return true;
    if (fate === 'replaced' && this.#canRestart()) this.#restart([]);
    else this.#notify(FILES_GONE);
    return false;
  }

  mayRestartMonitor(): boolean {
    if (this.fateOfCode() !== 'replaced' || !this.#canRestart()) return true;
    this.#restart([HIDDEN_FLAG]);
    return false;
  }

  /** Otherwise a restart would only be a quit, with nothing left watching. */
  #canRestart(): boolean {
    return this.fateOfCode() !== 'gone' && existsSync(appExecutable());
  }

  #restart(flags: string[]): void {
    if (this.#isRestarting) return;
    this.#isRestarting = true;
    const kept = process.argv.slice(1).filter((argument) => argument !== HIDDEN_FLAG);
    runAfterExit([appExecutable(), ...kept, ...flags]);
    app.quit();
  }
}

/** `app.relaunch` will not do: on Linux it sets no_new_privs, so pkexec and an agent's sudo would fail. */
function runAfterExit(command: string[]): void {
  // The read ends when this process does, and with it the pipe.
  spawn('/bin/sh', ['-c', 'read -r _; exec "$@" </dev/null', 'sh', ...command], {
    detached: true,
    stdio: [...STDIO, ...withhold(STDIO.length)],
  }).unref();
}
