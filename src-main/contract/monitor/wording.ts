import type { Alert, Snapshot } from './snapshot.ts';

export const SETTINGS_BROKEN = 'The settings file is broken; auto-kill and auto-release are suspended';
export const NOTIFICATIONS_FAIL = 'Notifications are not getting through';

/** Null when the file is good. */
export function describeBrokenSettings(
  snapshot: Pick<Snapshot, 'settings_problem' | 'has_last_good_settings'>,
): string | null {
  const { settings_problem: problem, has_last_good_settings: isLastGood } = snapshot;
  if (problem === null) return null;
  const meanwhile = isLastGood
    ? 'Notifications, the webhook and metrics keep their last good settings.'
    : 'Honk knows no earlier settings, so it watches with the defaults, and has no webhook or metrics.';
  return `Fix the settings file, ${problem}. Until then, auto-kill and auto-release are suspended, and nothing will be ended or released. They go on as soon as it is fixed. ${meanwhile}`;
}

export function allWarnings(snapshot: Snapshot): string[] {
  return [describeBrokenSettings(snapshot) ?? [], snapshot.warnings].flat();
}

/** For the webhook and the log. */
export function bodyWithCommand({ body, command }: Alert): string {
  return command ? `${body} Run: ${command}` : body;
}
