import { EventEmitter } from 'node:events';
import { nativeImage, Notification } from 'electron';
import type { Alert, NotificationTrouble } from '../../contract/monitor/snapshot.ts';
import { escapeMarkup, showDesktopNotice } from '../../system/desktop-notice.ts';
import { installedFile } from '../../system/installation.ts';
import { logFailure } from '../../system/log.ts';
import { AlertWindow } from './alert-window.ts';

/** A notification is kept until it is clicked, and the app runs for weeks, so the oldest are withdrawn. */
const MAX_KEPT = 50;
/** The desktop answers at once, unless it is still asking the person for leave. */
const TEST_LIMIT_MS = 10_000;

const isMac = process.platform === 'darwin';
const ADVICE = isMac
  ? 'Allow Honk in System Settings, under Notifications. macOS may refuse a build that is not signed.'
  : 'They need libnotify, and a notification service that is running.';
const TEST: Alert = {
  key: 'test',
  level: 'warning',
  title: 'This is a test from Honk',
  body: 'Alerts will appear like this.',
};

interface Entry {
  alert: Alert;
  onClick: () => void;
  /** Held on to, since a notification that is garbage-collected no longer reports its click. */
  notification?: Notification;
  isMissed?: boolean;
}

/** Shows alerts on the desktop, and keeps those that it refuses. `change` is emitted when `trouble` may have changed. */
export class Notifier extends EventEmitter<{ change: [] }> {
  // Read now, since an upgrade may take the file away.
  readonly #icon = nativeImage.createFromPath(installedFile('assets', 'notification.png'));
  readonly #entries = new Map<string, Entry>();
  readonly #window = new AlertWindow();
  #isFailing = false;

  /** Null unless the desktop refused the latest notification. */
  get trouble(): NotificationTrouble | null {
    if (!this.#isFailing) return null;
    return { advice: ADVICE, missed: this.#missed().map(({ alert }) => alert.title) };
  }

  /**
   * From version 42 Electron asks macOS when it sets up notifications, and this call sets them up without sending
   * one. Otherwise the first alert would bring up the question, and be refused.
   */
  askLeave(): void {
    if (isMac) Notification.isSupported();
  }

  show(alert: Alert, onClick: () => void): void {
    const entry = this.#keep(alert, onClick);
    this.#send(entry, (isShown) => {
      if (!isShown) this.#fallBack(entry);
    });
  }

  /** Rejects unless the desktop takes it. */
  async test(): Promise<void> {
    const entry = this.#keep(TEST, () => {});
    const isShown = await new Promise<boolean | null>((resolve) => {
      setTimeout(resolve, TEST_LIMIT_MS, null).unref();
      this.#send(entry, resolve);
    });
    if (isShown === null) throw new Error(`The desktop has not answered. ${ADVICE}`);
    if (!isShown) throw new Error('The test did not get through.');
  }

  withdraw(key: string): void {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    entry?.notification?.close();
    this.#window.withdraw(key);
    if (entry?.isMissed) this.emit('change');
  }

  /** The dashboard says all that the alert's window does, and needs the keyboard. */
  makeWayForDashboard(): void {
    this.#window.dismiss();
  }

  #keep(alert: Alert, onClick: () => void): Entry {
    const entry = { alert, onClick };
    this.withdraw(alert.key);
    this.#entries.set(alert.key, entry);
    for (const key of [...this.#entries.keys()].slice(0, -MAX_KEPT)) this.withdraw(key);
    return entry;
  }

  #missed(): Entry[] {
    return [...this.#entries.values()].filter(({ isMissed }) => isMissed);
  }

  #send(entry: Entry, onOutcome?: (isShown: boolean) => void): void {
    const { alert } = entry;
    const fail = (reason: string): void => {
      logFailure('could not show a notification', reason || 'the desktop refused it');
      entry.isMissed = alert !== TEST;
      this.#isFailing = true;
      this.emit('change');
      onOutcome?.(false);
    };
    entry.isMissed = false;
    // Without libnotify, Electron reports neither outcome.
    if (!Notification.isSupported()) return fail('Electron has no way to notify here');

    entry.notification = new Notification({
      title: alert.title,
      body: isMac ? alert.body : escapeMarkup(alert.body),
      urgency: alert.level === 'critical' ? 'critical' : 'normal',
      icon: isMac ? undefined : this.#icon,
    });
    entry.notification.on('click', entry.onClick);
    entry.notification.on('failed', (_event, reason) => fail(reason));
    entry.notification.on('show', () => {
      this.#window.withdraw(alert.key);
      this.#recover();
      onOutcome?.(true);
    });
    entry.notification.show();
  }

  #fallBack({ alert, onClick }: Entry): void {
    // A refusal can come after the alert has been withdrawn.
    if (this.#entries.get(alert.key)?.alert !== alert) return;
    // osascript can notify for an unsigned build if Script Editor may, but never says whether it did.
    if (isMac) showDesktopNotice(alert);
    if (alert.level === 'critical') this.#window.show(alert, onClick);
  }

  /** An alert comes once an episode, so what was refused and is still true is sent again. */
  #recover(): void {
    if (!this.#isFailing) return;
    this.#isFailing = false;
    this.emit('change');
    for (const entry of this.#missed()) if (entry.isMissed) this.#send(entry);
  }
}
