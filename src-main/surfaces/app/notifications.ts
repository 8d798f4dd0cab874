import { EventEmitter } from 'node:events';
import { nativeImage, Notification } from 'electron';
import type { Alert, NotificationTrouble } from '../../contract/monitor/snapshot.ts';
import { escapeMarkup, showDesktopNotice } from '../../system/desktop-notice.ts';
import { installedFile } from '../../system/installation.ts';
import { logFailure } from '../../system/log.ts';
import { AlertWindow } from './alert-window.ts';

/** A notification is kept until it is clicked, and the app runs for weeks, so the oldest are withdrawn. */
const MAX_KEPT = 50;
/** The desktop answers at once. macOS never does for an app whose signature it does not accept. */
const ANSWER_LIMIT_MS = 5000;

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

type Outcome = 'shown' | 'refused' | 'unanswered';

interface Entry {
  alert: Alert;
  onClick: () => void;
  /** Held on to, since a notification that is garbage-collected no longer reports its click. */
  notification?: Notification;
  /** Runs out unless the desktop answers. */
  deadline?: NodeJS.Timeout;
  isMissed?: boolean;
}

/** Shows alerts on the desktop, and keeps those that it refuses or ignores. `change` is emitted when `trouble` may have changed. */
export class Notifier extends EventEmitter<{ change: [] }> {
  // Read now, since an upgrade may take the file away.
  readonly #icon = nativeImage.createFromPath(installedFile('assets', 'notification.png'));
  readonly #entries = new Map<string, Entry>();
  readonly #window = new AlertWindow();
  #isFailing = false;

  /** Null unless the desktop refused or ignored the latest notification. */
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
    this.#send(entry, (outcome) => {
      if (outcome !== 'shown') this.#fallBack(entry);
    });
  }

  /** Rejects unless the desktop takes it. */
  async test(): Promise<void> {
    const entry = this.#keep(TEST, () => {});
    const outcome = await new Promise<Outcome>((resolve) => {
      // A second test withdraws this one, which then gets no answer.
      setTimeout(resolve, ANSWER_LIMIT_MS, 'unanswered').unref();
      this.#send(entry, resolve);
    });
    if (outcome === 'unanswered') throw new Error(`The desktop has not answered. ${ADVICE}`);
    if (outcome === 'refused') throw new Error('The test did not get through.');
  }

  withdraw(key: string): void {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    clearTimeout(entry?.deadline);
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

  #send(entry: Entry, onOutcome?: (outcome: Outcome) => void): void {
    const { alert } = entry;
    let hasFailed = false;
    const fail = (outcome: Outcome, reason: string): void => {
      // A refusal can still come after the deadline.
      if (hasFailed) return;
      hasFailed = true;
      clearTimeout(entry.deadline);
      logFailure('could not show a notification', reason || 'the desktop refused it');
      entry.isMissed = alert !== TEST;
      this.#isFailing = true;
      this.emit('change');
      onOutcome?.(outcome);
    };
    entry.isMissed = false;
    // One that got no answer may yet appear, beside the new one.
    entry.notification?.removeAllListeners().close();
    // Without libnotify, Electron reports neither outcome.
    if (!Notification.isSupported()) return fail('refused', 'Electron has no way to notify here');

    entry.notification = new Notification({
      title: alert.title,
      body: isMac ? alert.body : escapeMarkup(alert.body),
      urgency: alert.level === 'critical' ? 'critical' : 'normal',
      icon: isMac ? undefined : this.#icon,
    });
    entry.notification.on('click', entry.onClick);
    entry.notification.on('failed', (_event, reason) => fail('refused', reason));
    entry.notification.on('show', () => {
      clearTimeout(entry.deadline);
      entry.isMissed = false;
      this.#window.withdraw(alert.key);
      this.#recover();
      onOutcome?.('shown');
    });
    entry.deadline = setTimeout(fail, ANSWER_LIMIT_MS, 'unanswered', 'the desktop did not answer').unref();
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
