import { EventEmitter } from 'node:events';
import { screen, type BrowserWindow, type IpcMainInvokeEvent, type Rectangle } from 'electron';
import type { Snapshot } from '../../contract/monitor/snapshot.ts';
import { installedFile } from '../../system/installation.ts';
import { logFailure } from '../../system/log.ts';
import { glanceOf } from './glance.ts';
import { placePopover } from './popover-place.ts';
import { createSandboxedWindow } from './sandboxed-window.ts';

const WIDTH = 380;
/** Only until the page has measured itself, which is before the window shows. */
const FIRST_HEIGHT = 240;
/** A press on the icon takes the focus, which closes the popover, and its click must not open it again. */
const SAME_CLICK_MS = 300;

interface Showing {
  window: BrowserWindow;
  /** Where the tray's icon is, which is looked up while the page loads. */
  icon: Promise<Rectangle>;
}

/** The panel by the tray's icon. Closing it destroys it, so that it costs no renderer. */
export class Popover extends EventEmitter<{ shown: [] }> {
  readonly #mayCreate: () => boolean;
  #showing: Showing | null = null;
  #blurredAt = -Infinity;

  constructor(mayCreate: () => boolean) {
    super();
    this.#mayCreate = mayCreate;
  }

  toggle(icon: Promise<Rectangle>): void {
    // A popover that is still loading stays, so that a double click opens it too.
    if (this.#showing?.window.isVisible()) this.close();
    else if (performance.now() - this.#blurredAt > SAME_CLICK_MS) this.open(icon);
  }

  open(icon: Promise<Rectangle>): void {
    if (this.#showing || !this.#mayCreate()) return;
    const window = createSandboxedWindow('the popover', {
      width: WIDTH,
      height: FIRST_HEIGHT,
      title: 'Honk status',
      show: false,
      frame: false,
      resizable: false,
      minimizable: false,
      maximizable: false,
      fullscreenable: false,
      skipTaskbar: true,
      alwaysOnTop: true,
      // It floats over a full-screen app, and does not bring the dashboard forward with it.
      ...(process.platform === 'darwin' && { type: 'panel' }),
    });
    this.#showing = { window, icon };
    window.once('show', () => this.emit('shown'));
    window.on('blur', () => {
      if (this.#showing?.window !== window) return;
      this.#blurredAt = performance.now();
      this.close();
    });
    const forget = (): void => {
      if (this.#showing?.window === window) this.#showing = null;
    };
    // Escape closes it from inside, and the blur that follows is no press on the icon.
    window.on('close', forget).on('closed', forget);
    window.loadFile(installedFile('dist', 'popover', 'index.html')).catch((error: unknown) => {
      if (window.isDestroyed()) return;
      logFailure('could not open the popover', error);
      this.close();
    });
  }

  close(): void {
    const window = this.#showing?.window;
    this.#showing = null;
    window?.destroy();
  }

  /** Sizes it to its content, and shows it the first time. */
  async fit(height: number): Promise<void> {
    if (!this.#showing) return;
    const { window } = this.#showing;
    const icon = await this.#showing.icon;
    if (window.isDestroyed()) return;
    const { workArea } = screen.getDisplayMatching(icon);
    window.setBounds(placePopover(icon, { width: WIDTH, height }, workArea));
    if (!window.isVisible()) window.show();
  }

  update(snapshot: Snapshot): void {
    this.#showing?.window.webContents.send('honk:glance', glanceOf(snapshot));
  }

  isSender({ senderFrame }: IpcMainInvokeEvent): boolean {
    return senderFrame === this.#showing?.window.webContents.mainFrame;
  }
}
