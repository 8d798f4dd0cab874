import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { app } from 'electron';
import { appExecutable, builtScript } from '../../system/installation.ts';
import { platformFolders } from '../../system/paths.ts';
import { writeWhole } from '../../system/whole-file.ts';
import { requireLastingPath } from './applications-folder.ts';

export const HIDDEN_FLAG = '--hidden';
const isMac = process.platform === 'darwin';
const autostartFile = path.join(platformFolders('autostart').config, 'honk.desktop');

export function wasLaunchedAtLogin(): boolean {
  return process.argv.includes(HIDDEN_FLAG) || (isMac && app.getLoginItemSettings().wasOpenedAtLogin);
}

export function launchesAtLogin(): boolean {
  return isMac ? app.getLoginItemSettings().openAtLogin : existsSync(autostartFile);
}

export function setLaunchAtLogin(enabled: boolean): void {
  if (enabled) requireLastingPath();
  if (isMac) return setMacLoginItem(enabled);
  if (!enabled) return rmSync(autostartFile, { force: true });
  const command = [
    appExecutable(),
    ...(process.defaultApp ? [builtScript('honk-app.js')] : []),
    ...process.argv.filter((argument) => argument === '--no-sandbox'),
    HIDDEN_FLAG,
  ];
  mkdirSync(path.dirname(autostartFile), { recursive: true });
  writeWhole(
    autostartFile,
    `[Desktop Entry]\nType=Application\nName=Honk\nExec=${command.map(quoteForExec).join(' ')}\n`,
  );
}

function setMacLoginItem(openAtLogin: boolean): void {
  if (process.defaultApp) throw new Error('On macOS, only the packaged app can launch at login.');
  app.setLoginItemSettings({ openAtLogin });
  // macOS silently ignores this for an unsigned build, and may wait for approval.
  if (launchesAtLogin() !== openAtLogin) {
    throw new Error('macOS did not accept this. Change it in System Settings, under Login Items.');
  }
}

/** A desktop entry unescapes twice: once as a string, and once as a command line. */
function quoteForExec(word: string): string {
  const asArgument = word.replace(/["`$\\]/g, '\\$&');
  const asString = asArgument.replaceAll('\\', '\\\\').replaceAll('%', '%%');
  return `"${asString}"`;
}
