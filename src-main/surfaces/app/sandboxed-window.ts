import { BrowserWindow, nativeTheme, type BrowserWindowConstructorOptions } from 'electron';
import { installedFile } from '../../system/installation.ts';
import { logFailure } from '../../system/log.ts';

/** A window for one of Honk's pages, which can reach nothing but the main process. `name` is for the log. */
export function createSandboxedWindow(name: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    ...options,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c1c1e' : '#f6f6f7',
    webPreferences: {
      preload: installedFile('dist', 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.on('will-navigate', (event) => event.preventDefault());
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.session.setPermissionRequestHandler((_contents, _permission, respond) => respond(false));
  webContents.on('render-process-gone', (_event, { reason }) => {
    logFailure(`could not keep ${name} open`, `its renderer is gone (${reason})`);
    window.destroy();
  });
  return window;
}
