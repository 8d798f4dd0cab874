import { EventEmitter } from 'node:events';
import { app, type BrowserWindow, type IpcMainInvokeEvent } from 'electron';
import type { Pushes } from '../../contract/app/ipc.ts';
import type { Destination } from '../../contract/monitor/findings.ts';
import { installedFile } from '../../system/installation.ts';
import { offerContextMenu } from './context-menu.ts';
import { createSandboxedWindow } from './sandboxed-window.ts';

/** The dashboard's window. Closing it destroys it, so that watching costs no renderer. */
export class Dashboard extends EventEmitter<{ opening: []; closed: []; presence: [] }> {
  readonly #mayCreate: () => boolean;
  #window: BrowserWindow | null = null;
  #destination: Destination | null = null;

  constructor(mayCreate: () => boolean) {
    super();
    this.#mayCreate = mayCreate;
  }

  open(destination?: Destination): void {
    if (!this.#window && !this.#mayCreate()) return;
    this.emit('opening');
    this.#destination = destination ?? null;
    this.push('destination', null);
    this.#window ??= this.#create();
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    // Without a Dock icon, macOS does not bring the app forward by itself.
    app.focus({ steal: true });
  }

  /** Whether a person can be taken to see it. `presence` is emitted when that may have changed. */
  get isInView(): boolean {
    const window = this.#window;
    return window !== null && window.isVisible() && window.isFocused() && !window.isMinimized();
  }

  takeDestination(): Destination | null {
    const destination = this.#destination;
    this.#destination = null;
    return destination;
  }

  push<Name extends keyof Pushes>(name: Name, value: Pushes[Name]): void {
    this.#window?.webContents.send(`honk:${name}`, value);
  }

  isSender({ senderFrame }: IpcMainInvokeEvent): boolean {
    return senderFrame === this.#window?.webContents.mainFrame;
  }

  #create(): BrowserWindow {
    const window = createSandboxedWindow('the dashboard', {
      title: 'Honk',
      width: 1080,
      height: 740,
      minWidth: 720,
      minHeight: 480,
      autoHideMenuBar: true,
      icon: installedFile('assets', 'icon.png'),
    });
    offerContextMenu(window);
    const announcePresence = (): boolean => this.emit('presence');
    window.on('focus', announcePresence).on('blur', announcePresence);
    window.on('show', announcePresence).on('hide', announcePresence);
    window.on('restore', announcePresence).on('minimize', announcePresence);
    // Honk quits without waiting for Chromium, which would lose what the page has just remembered.
    window.on('close', () => window.webContents.session.flushStorageData());
    window.on('closed', () => {
      this.#window = null;
      this.emit('closed');
    });
    void window.loadFile(installedFile('dist', 'renderer', 'index.html'));
    return window;
  }
}
