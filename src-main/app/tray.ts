import { Menu, nativeImage, Tray, type NativeImage } from 'electron';
import { poolPercent } from '../contract/leaks/pool.ts';
import type { Snapshot } from '../contract/monitor/snapshot.ts';
import { describeWaitingCount } from '../contract/monitor/tasks.ts';
import { gentlestOffer } from '../contract/remedies/requests.ts';
import { PERCENT } from '../contract/units.ts';
import { installedFile } from '../settings/installation.ts';
import { statusLine, trayMenu, type TrayActions } from './tray-menu.ts';
import { TRAY_SHEET } from './tray-sheet.ts';

const isMac = process.platform === 'darwin';

export class StatusTray {
  readonly #sheet = nativeImage.createFromPath(
    installedFile('assets', isMac ? 'tray-mono.png' : 'tray-colour.png'),
  );
  readonly #actions: TrayActions;
  readonly #tray: Tray;
  #drawn = '';

  constructor(snapshot: Snapshot, actions: TrayActions) {
    this.#actions = actions;
    this.#tray = new Tray(this.#icon(snapshot));
    if (!isMac) this.#tray.on('click', () => actions.open());
    this.update(snapshot);
  }

  update(snapshot: Snapshot): void {
    const menu = trayMenu(snapshot, this.#actions);
    // Replacing a menu closes it under the pointer on some desktops, so leave an unchanged one be.
    const findings = snapshot.usage?.suspected_leaks.map(({ group, pid, action, remedies }) => [
      group,
      pid,
      action,
      gentlestOffer({ remedies })?.kind,
    ]);
    const drawn = JSON.stringify([snapshot.health, menu, findings, snapshot.waiting]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#tray.setImage(this.#icon(snapshot));
    const waiting = snapshot.waiting.length;
    const tasks = waiting > 0 ? `; ${describeWaitingCount(waiting)}` : '';
    this.#tray.setToolTip(`Honk: ${statusLine(snapshot)}${tasks}`);
    this.#tray.setContextMenu(Menu.buildFromTemplate(menu));
    const count = snapshot.usage && !snapshot.error ? String(snapshot.usage.pool.used) : '?';
    const title = waiting > 0 ? `${count} · ${waiting} waiting` : count;
    if (isMac) this.#tray.setTitle(title, { fontType: 'monospacedDigit' });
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
