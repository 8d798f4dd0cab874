import { Menu, nativeImage, Tray, type NativeImage, type Rectangle } from 'electron';
import { findingsIn } from '../../contract/monitor/findings.ts';
import type { Snapshot } from '../../contract/monitor/snapshot.ts';
import { poolPercent, usablePool } from '../../contract/terminals/pool.ts';
import { MINUTE_MS, PERCENT } from '../../contract/units.ts';
import { installedFile } from '../../system/installation.ts';
import { describePause } from './glance.ts';
import { findPointer } from './pointer.ts';
import type { Popover } from './popover.ts';
import { statusLine, trayMenu, type TrayActions } from './tray-menu.ts';
import { TRAY_SHEET } from './tray-sheet.ts';

const isMac = process.platform === 'darwin';
/** Only macOS says where the icon is. Elsewhere it is taken to be a square of this size around the pointer. */
const ICON_SIZE = 24;
/** Memory and CPU differ at nearly every scan, so they alone replace the menu no more often than this. */
const FIGURES_LAST_MS = MINUTE_MS;

export class StatusTray {
  readonly #sheet = nativeImage.createFromPath(
    installedFile('assets', isMac ? 'tray-mono.png' : 'tray-colour.png'),
  );
  readonly #actions: TrayActions;
  readonly #tray: Tray;
  #menu?: Menu;
  #drawn = { gist: '', labels: '', at: 0 };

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
    const pause = describePause(snapshot.snoozed);
    // Replacing a menu closes it under the pointer on some desktops, so leave an unchanged one be.
    const drawn = { gist: this.#gistOf(snapshot), labels: JSON.stringify(menu), at: performance.now() };
    const areFiguresFresh =
      drawn.labels === this.#drawn.labels || drawn.at - this.#drawn.at < FIGURES_LAST_MS;
    if (drawn.gist === this.#drawn.gist && areFiguresFresh) return;
    this.#drawn = drawn;
    this.#tray.setImage(this.#icon(snapshot));
    const calm = snapshot.sections.filter(({ waitingLine, findings }) => waitingLine && findings.length > 0);
    const waiting = findingsIn(calm).length;
    const lines = [statusLine(snapshot), ...calm.map(({ waitingLine }) => waitingLine)];
    this.#tray.setToolTip(`Honk: ${lines.join('; ')}${pause ? `. ${pause.until}` : ''}`);
    this.#menu = Menu.buildFromTemplate(menu);
    // On macOS a menu that is set would take the left click too.
    if (!isMac) this.#tray.setContextMenu(this.#menu);
    const count = snapshot.usage && !snapshot.error ? String(snapshot.usage.pool.used) : '?';
    const title = waiting > 0 ? `${count} · ${waiting} waiting` : count;
    if (isMac) this.#tray.setTitle(title, { fontType: 'monospacedDigit' });
  }

  /** All that the tray shows, but for the memory and CPU of agents and leftovers. */
  #gistOf(snapshot: Snapshot): string {
    const { health, sections, snoozed, leftovers: seen } = snapshot;
    const others = sections.filter(({ view }) => view !== 'leftovers');
    const rest = trayMenu({ ...snapshot, sections: others, leftovers: null }, this.#actions);
    const keys = findingsIn(sections).map(({ key }) => key);
    const leftovers = seen?.leftovers.map(({ pid, ports }) => `${pid} ${ports}`).toSorted();
    const agents = seen?.agents.map(({ pid, ports }) => `${pid} ${ports}`).toSorted();
    return JSON.stringify([health, rest, keys.toSorted(), snoozed, leftovers, agents]);
  }

  async #bounds(): Promise<Rectangle> {
    if (isMac) return this.#tray.getBounds();
    const { x, y } = await findPointer();
    return { x: x - ICON_SIZE / 2, y: y - ICON_SIZE / 2, width: ICON_SIZE, height: ICON_SIZE };
  }

  #icon({ usage, health }: Snapshot): NativeImage {
    const { cell, levels, rows } = TRAY_SHEET;
    const topLevel = levels - 1;
    const share = usage ? poolPercent(usablePool(usage)) / PERCENT : 0;
    const level = Math.min(topLevel, Math.ceil(share * topLevel));
    const corner = { x: level * cell, y: rows.indexOf(health) * cell };
    const sprite = this.#sheet.crop({ ...corner, width: cell, height: cell });
    if (!isMac) return sprite;
    const template = nativeImage.createFromBuffer(sprite.toPNG(), { scaleFactor: 2 });
    template.setTemplateImage(true);
    return template;
  }
}
