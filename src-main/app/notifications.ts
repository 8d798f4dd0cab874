import { nativeImage, Notification } from 'electron';
import type { Alert } from '../contract/monitor/snapshot.ts';
import { installedFile } from '../settings/installation.ts';
import { escapeMarkup, showDesktopNotice } from '../system/desktop-notice.ts';

/** Each is kept for its click, and the app runs for weeks, so the oldest are withdrawn. */
const MAX_KEPT = 50;

export class Notifier {
  // Read now, since an upgrade may take the file away.
  readonly #icon = nativeImage.createFromPath(installedFile('assets', 'notification.png'));
  // A notification that is garbage-collected no longer reports its click.
  readonly #shown = new Map<string, Notification>();

  show(alert: Alert, onClick: () => void): void {
    const isLinux = process.platform === 'linux';
    const notification = new Notification({
      title: alert.title,
      body: isLinux ? escapeMarkup(alert.body) : alert.body,
      urgency: alert.level === 'critical' ? 'critical' : 'normal',
      icon: isLinux ? this.#icon : undefined,
    });
    notification.on('click', onClick);
    // macOS drops notifications from unsigned builds.
    if (!isLinux) notification.on('failed', () => showDesktopNotice(alert));

    this.withdraw(alert.key);
    this.#shown.set(alert.key, notification);
    for (const key of [...this.#shown.keys()].slice(0, -MAX_KEPT)) this.withdraw(key);
    notification.show();
  }

  withdraw(key: string): void {
    this.#shown.get(key)?.close();
    this.#shown.delete(key);
  }
}
