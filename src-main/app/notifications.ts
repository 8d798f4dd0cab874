import { Notification } from 'electron';
import type { Alert } from '../contract/snapshot.ts';
import { installedFile } from '../settings/installation.ts';
import { osascriptArguments } from './osascript.ts';

const MAX_KEPT = 50;

export class Notifier {
  // A notification that is garbage-collected no longer reports its click.
  readonly #shown = new Map<string, Notification>();

  show(alert: Alert, onClick: () => void): void {
    const isLinux = process.platform === 'linux';
    const notification = new Notification({
      title: alert.title,
      // Linux's notification daemons read the body as markup.
      body: isLinux
        ? alert.body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
        : alert.body,
      urgency: alert.level === 'critical' ? 'critical' : 'normal',
      icon: isLinux ? installedFile('assets', 'icon.png') : undefined,
    });
    notification.on('click', onClick);
    // macOS drops notifications from unsigned builds.
    if (!isLinux) notification.on('failed', () => void showThroughOsascript(alert));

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

async function showThroughOsascript(alert: Alert): Promise<void> {
  const { execa } = await import('execa');
  await execa('/usr/bin/osascript', osascriptArguments(alert), { timeout: 10_000, reject: false });
}
