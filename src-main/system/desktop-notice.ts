import { refreshDesktop } from './desktop-session.ts';
import { logFailure } from './log.ts';
import { runWithin } from './run-within.ts';

/** The tool returns at once, unless the desktop's notification service hangs. */
const TIME_LIMIT_MS = 10_000;

interface Notice {
  title: string;
  body: string;
}

/** Notifies through the system's own tool, for the daemon and for when Electron cannot. It may be absent. */
export function showDesktopNotice(notice: Notice): void {
  sendDesktopNotice(notice).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') logFailure('could not show a notification', error);
  });
}

/** The same, but it rejects unless the tool took the notice. */
export async function sendDesktopNotice(notice: Notice): Promise<void> {
  const [tool, args] =
    process.platform === 'darwin'
      ? ['/usr/bin/osascript', osascriptArguments(notice)]
      : [
          'notify-send',
          ['--app-name=Honk', '--', notice.title, escapeMarkup(notice.body).replaceAll('\\', '\\\\')],
        ];
  await refreshDesktop();
  const { exitCode, stderr } = await runWithin(tool, args, { limitMs: TIME_LIMIT_MS });
  if (exitCode !== 0) throw new Error(`${tool} exited with ${exitCode}: ${stderr.trim()}`);
}

/** The text travels as arguments, so nothing in it can become AppleScript or an option. */
export function osascriptArguments({ title, body }: Notice): string[] {
  const script = [
    'on run argv',
    'display notification (item 2 of argv) with title (item 1 of argv)',
    'end run',
  ];
  return [...script.flatMap((line) => ['-e', line]), '--', title, body];
}

/** Linux's notification daemons and Slack both read these three as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
