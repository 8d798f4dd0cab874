import { BrowserWindow, screen } from 'electron';
import type { Alert } from '../../contract/monitor/snapshot.ts';
import { escapeMarkup } from '../../system/desktop-notice.ts';
import { logFailure } from '../../system/log.ts';

/** Room for a title and five lines. A longer alert scrolls. */
const SIZE = { width: 460, height: 190 };
/** As far from the screen's edges as a notification, with room for the frame. */
const MARGIN = 16;
const OPEN = 'honk:open';
const DISMISS = 'honk:dismiss';

const STYLE = `
:root { color-scheme: light dark; }
body { margin: 0; background: light-dark(#f6f6f7, #1c1c1e); font: 13px/1.45 -apple-system, Inter, system-ui, sans-serif; }
main { box-sizing: border-box; display: flex; flex-direction: column; gap: 6px; height: 100vh; padding: 16px 20px; }
h1 { margin: 0; color: light-dark(#c0241a, #ff8d85); font-size: 16px; }
p { flex: 1; margin: 0; overflow: auto; overflow-wrap: anywhere; }
footer { display: flex; align-items: center; gap: 8px; }
small { flex: 1; color: light-dark(#5f5f66, #acacb4); }
a { padding: 4px 12px; border: 1px solid light-dark(#c6c6cc, #55555b); border-radius: 6px; color: inherit; text-decoration: none; }
a:last-child { border-color: #1668dc; background: #1668dc; color: white; }`;

/**
 * Shows the latest critical alert that could not be a notification. Not a message box, which on macOS would
 * stop the app until it is answered. The page has no script, and needs no file that an upgrade could replace.
 */
export class AlertWindow {
  #current: { key: string; window: BrowserWindow } | null = null;

  show(alert: Alert, onOpen: () => void): void {
    this.#close();
    const window = new BrowserWindow({
      ...SIZE,
      ...corner(),
      useContentSize: true,
      show: false,
      alwaysOnTop: true,
      acceptFirstMouse: true,
      // A tiling desktop lets a window of fixed size float, and would give any other half the screen.
      resizable: false,
      minimizable: false,
      fullscreenable: false,
      webPreferences: { sandbox: true, spellcheck: false },
    });
    this.#current = { key: alert.key, window };
    window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
    window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
    window.webContents.on('will-navigate', (event) => {
      event.preventDefault();
      if (event.url === OPEN) onOpen();
      this.dismiss();
    });
    const page = Buffer.from(pageOf(alert)).toString('base64');
    window.loadURL(`data:text/html;charset=utf-8;base64,${page}`).then(
      // Without the focus, so that keys meant for a terminal never land here.
      () => window.isDestroyed() || window.showInactive(),
      (error: unknown) => logFailure('could not show an alert in a window', error),
    );
  }

  dismiss(): void {
    if (this.#current?.window.isDestroyed() === false) this.#current.window.close();
  }

  withdraw(key: string): void {
    if (this.#current?.key === key) this.#close();
  }

  #close(): void {
    if (this.#current?.window.isDestroyed() === false) this.#current.window.destroy();
    this.#current = null;
  }
}

/** The window stays on top, so in the middle of the screen it would hide the dashboard's confirmation. */
function corner(): { x: number; y: number } {
  const { x, y, width } = screen.getPrimaryDisplay().workArea;
  return { x: x + width - SIZE.width - MARGIN, y: y + MARGIN };
}

function pageOf({ title, body }: Alert): string {
  return `<!doctype html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Honk alert</title>
<style>${STYLE}</style>
<main>
<h1>${escapeMarkup(title)}</h1>
<p role="alert">${escapeMarkup(body)}</p>
<footer>
<small>Shown here because the notification failed.</small>
<a href="${DISMISS}">Dismiss</a>
<a href="${OPEN}">Open Honk</a>
</footer>
</main>`;
}
