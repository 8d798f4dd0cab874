import { Menu, nativeImage, Tray, type NativeImage, type Rectangle } from 'electron';
import type { Snapshot } from '../../contract/monitor/snapshot.ts';
import { describeWaitingCount } from '../../contract/tasks/waiting.ts';
import { poolPercent } from '../../contract/terminals/pool.ts';
import { PERCENT } from '../../contract/units.ts';
import { installedFile } from '../../system/installation.ts';
import { glanceOf } from './glance.ts';
import { findPointer } from './pointer.ts';
import type { Popover } from './popover.ts';
import { statusLine, trayMenu, type TrayActions } from './tray-menu.ts';
import { TRAY_SHEET } from './tray-sheet.ts';

const isMac = process.platform === 'darwin';
/** Only macOS says where the icon is. Elsewhere it is taken to be a square of this size around the pointer. */
const ICON_SIZE = 24;

export class StatusTray {
  readonly #sheet = nativeImage.createFromPath(
    installedFile('assets', isMac ? 'tray-mono.png' : 'tray-colour.png'),
  );
  readonly #actions: TrayActions;
  readonly #tray: Tray;
  #menu?: Menu;
  #drawn = '';

  constructor(snapshot: Snapshot, popover: Popover, actions: Omit<TrayActions, 'openPopover'>) {
    this.#actions = { ...actions, openPopover: () => popover.open(this.#bounds()) };
    this.#tray = new Tray(this.#icon(snapshot));
    const showMenu = (): void => {
      popover.close();
      this.#tray.popUpContextMenu(this.#menu);
    };
    // On a Mac a click with Control is a right click, though the tray does not report it as one.
    this.#tray.on('click', ({ ctrlKey }) => (isMac && ctrlKey ? showMenu() : popover.toggle(this.#bounds())));
    if (isMac) {
      this.#tray.on('right-click', showMenu);
      this.#tray.setIgnoreDoubleClickEvents(true);
    }
    this.update(snapshot);
  }

  update(snapshot: Snapshot): void {
    const menu = trayMenu(snapshot, this.#actions);
    const { findings, pause } = glanceOf(snapshot);
    // Replacing a menu closes it under the pointer on some desktops, so leave an unchanged one be.
    const drawn = JSON.stringify([snapshot.health, menu, findings.map(({ key }) => key), snapshot.waiting]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#tray.setImage(this.#icon(snapshot));
    const waiting = snapshot.waiting.length;
    const tasks = waiting > 0 ? `; ${describeWaitingCount(waiting)}` : '';
    this.#tray.setToolTip(`Honk: ${statusLine(snapshot)}${tasks}${pause ? `. ${pause.until}` : ''}`);
    this.#menu = Menu.buildFromTemplate(menu);
    // On macOS a menu that is set would take the left click too.
    if (!isMac) this.#tray.setContextMenu(this.#menu);
    const count = snapshot.usage && !snapshot.error ? String(snapshot.usage.pool.used) : '?';
    const title = waiting > 0 ? `${count} · ${waiting} waiting` : count;
    if (isMac) this.#tray.setTitle(title, { fontType: 'monospacedDigit' });
  }

  async #bounds(): Promise<Rectangle> {
    if (isMac) return this.#tray.getBounds();
    const { x, y } = await findPointer();
    return { x: x - ICON_SIZE / 2, y: y - ICON_SIZE / 2, width: ICON_SIZE, height: ICON_SIZE };
  }

  #icon({ usage, health, waiting }: Snapshot): NativeImage {
    const shown = health === 'ok' && waiting.length > 0 ? 'attention' : health;
    const { cell, levels, rows } = TRAY_SHEET;
    const topLevel = levels - 1;
    const share = usage ? poolPercent(usage.pool) / PERCENT : 0;
    const level = Math.min(topLevel, Math.ceil(share * topLevel));
    const sprite = this.#sheet.crop({
      x: level * cell,
      y: rows.indexOf(shown) * cell,
      width: cell,
      height: cell,
    });
    if (!isMac) return sprite;
    const template = nativeImage.createFromBuffer(sprite.toPNG(), { scaleFactor: 2 });
    template.setTemplateImage(true);
    return template;
  }
}
