import { describeClock } from '../text/quantities.ts';

// The pause is offered in the sidebar, a banner, the tray, its panel and the CLI, which all say the same of it.

export const PAUSE_HOLDS = 'No alerts, and Honk frees and ends nothing by itself; scans go on';
/** Beside the button, where the other words would read as if Honk were paused now. */
export const PAUSE_CAPTION = 'Holds back alerts and automatic actions';
export const SNOOZE_HOLDS = 'No alerts about it, and Honk does nothing to it by itself';

export function pauseButtonLabel(isPaused: boolean): string {
  return isPaused ? 'End the pause' : 'Pause for an hour';
}

export function pausedUntil(time: number): string {
  return `Paused until ${describeClock(time)}`;
}
