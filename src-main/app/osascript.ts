import type { Alert } from '../contract/snapshot.ts';

/** The text travels as arguments, so nothing in it can become AppleScript or an option. */
export function osascriptArguments({ title, body }: Pick<Alert, 'title' | 'body'>): string[] {
  const script = [
    'on run argv',
    'display notification (item 2 of argv) with title (item 1 of argv)',
    'end run',
  ];
  return [...script.flatMap((line) => ['-e', line]), '--', title, body];
}
